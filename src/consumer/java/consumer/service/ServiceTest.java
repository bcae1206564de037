package consumer.service;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.Model;
import dev.tensormark.serve.Request;
import dev.tensormark.serve.SharedModel;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.text.TextEncoder;
import java.io.File;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs OpenVINO's library folder on {@code LD_LIBRARY_PATH}. The model gives the mean of each channel. */
class ServiceTest {
    private static final Path FILES = Path.of("../test/resources/pictures");
    private static final Path MEANS = FILES.resolve("means.onnx");

    @Test
    void aPictureRunsThroughBothEngines() {
        for (String engine : List.of("onnxruntime", "openvino")) {
            try (Model model = Model.builder(MEANS)
                    .engine(engine)
                    .pictures("picture", "scale=255")
                    .open()) {
                model.putPicture("picture", 0, Picture.read(FILES.resolve("rgb.png")));

                model.run();

                assertArrayEquals(new long[] {1, 3, 1, 1}, model.outputShape("means"), engine);
                // Red rises by 8 with each of 32 columns, and green by 10 with each of 24 rows.
                assertEquals(124, model.floatOutput("means").get(0), 1e-3, engine);
                assertEquals(115, model.floatOutput("means").get(1), 1e-3, engine);
            }
        }
    }

    @Test
    void everyKindOfJpegIsDecoded() throws IOException {
        try (SharedModel model =
                Model.builder(MEANS).pictures("picture", "scale=255").share()) {
            for (String name : List.of("rgb.jpg", "cmyk.jpg", "progressive.jpg", "turned-6.jpg", "xmp-6.jpg")) {
                Picture picture = Picture.decode(Files.readAllBytes(FILES.resolve(name)));
                FloatBuffer means =
                        model.run(new Request().with("picture", picture)).floats("means");
                assertEquals(name.equals("cmyk.jpg") ? 37 : 124, means.get(0), 3, name);
            }
        }
    }

    @Test
    void savedSettingsOpenAndQuantize(@TempDir Path folder) throws IOException {
        Path settings = Files.writeString(
                folder.resolve("settings.json"), "{\"model\": \"metricgan\", \"precision\": \"int8\"}");
        try (Model model = Model.open(settings)) {
            model.run();
            // With no signal and no biases, the mask is half of its ceiling of 1.2.
            assertEquals(0.6, model.floatOutput("mask").get(0), 1e-6);
        }
    }

    @Test
    void theLibraryBringsAtMostEightJarsAndTenMegabytesBesideOnnxRuntime() {
        List<File> jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(path ->
                        path.endsWith(".jar") && !path.matches(".*(onnxruntime|junit|opentest4j|apiguardian)[^/]*"))
                .map(File::new)
                .toList();
        long bytes = jars.stream().mapToLong(File::length).sum();
        assertTrue(jars.stream().anyMatch(jar -> jar.getName().startsWith("tensormark-serve")), jars.toString());
        assertTrue(jars.size() <= 8 && bytes <= 10_000_000, bytes + " bytes in " + jars);
    }

    @Test
    void textsNameTheDependencyThatTheyNeed(@TempDir Path folder) throws IOException {
        Path tokenizer = Files.writeString(folder.resolve("tokenizer.json"), "{}");
        assertTrue(assertThrows(UnavailableException.class, () -> TextEncoder.open(tokenizer, false, 8))
                .getMessage()
                .contains("ai.djl.huggingface:tokenizers"));
    }
}
