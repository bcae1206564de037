package dev.tensormark.serve.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxRuntimeEngineTest {
    @Test
    void aWindowsJdksOwnRuntimeIsNamed(@TempDir Path jdk) throws IOException {
        String cause = "C:\\Temp\\onnxruntime.dll: the initialization failed";
        assertThat(OnnxRuntimeEngine.adviceFor(cause, jdk)).isEmpty();

        FileUtils.touch(jdk.resolve("bin/msvcp140.dll").toFile());

        assertThat(OnnxRuntimeEngine.adviceFor(cause, jdk)).contains("msvcp140.dll", "newer build");
    }

    @Test
    void aCpuCaseDoesNotLookForCuda() {
        assertThat(new OnnxRuntimeEngine().devices("cpu"))
                .extracting(EngineDevice::device)
                .containsExactly("cpu");
    }

    @Test
    @NeedsOnnxRuntime
    void theModelThatProbesCudaIsValid(@TempDir Path folder) throws IOException {
        Tensor pixel = Tensor.allocate(ElementType.FLOAT32, Shape.of(1, 1, 1, 1));
        pixel.fill(() -> 3);
        assertThat(TestModels.run(Files.write(folder.resolve("probe.onnx"), OnnxGraph.oneSum()), pixel)
                        .get(0))
                .isEqualTo(5);
    }
}
