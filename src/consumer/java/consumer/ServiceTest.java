package consumer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tensormark.serve.Model;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Needs OpenVINO's library folder on {@code LD_LIBRARY_PATH}. The model gives the mean of each channel. */
class ServiceTest {
    private static final Path FILES = Path.of("../test/resources/pictures");

    @Test
    void aPictureRunsThroughBothEngines() throws IOException {
        BufferedImage picture = ImageIO.read(FILES.resolve("rgb.png").toFile());
        for (String engine : List.of("onnxruntime", "openvino")) {
            try (Model model =
                    Model.builder(FILES.resolve("means.onnx")).engine(engine).open()) {
                FloatBuffer input = model.floatInput("picture");
                for (int channel = 0; channel < 3; channel++) {
                    for (float level : picture.getRaster().getSamples(0, 0, 32, 24, channel, (float[]) null)) {
                        input.put(level);
                    }
                }

                model.run();

                assertArrayEquals(new long[] {1, 3, 1, 1}, model.outputShape("means"), engine);
                // Red rises by 8 with each of 32 columns, and green by 10 with each of 24 rows.
                assertEquals(124, model.floatOutput("means").get(0), 1e-3, engine);
                assertEquals(115, model.floatOutput("means").get(1), 1e-3, engine);
            }
        }
    }
}
