package dev.tensormark.workload.inference;

import static dev.tensormark.serve.graph.TestModels.params;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.engine.EngineDevice;
import dev.tensormark.serve.engine.Obstacles;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferencePreflightTest {
    private final InferencePreflight preflight = new InferencePreflight();

    @Test
    void twoSpellingsMakeOneCase() {
        assertThat(preflight.normalize(params(
                        "engine= ONNXRuntime ",
                        "device=CPU",
                        "batch=+014",
                        "shape=(63, 257)",
                        "threads=Auto",
                        "precision=F32",
                        "shapes=STATIC",
                        "model=MetricGAN")))
                .isEqualTo(params());
    }

    @Test
    @NeedsOnnxRuntime
    void allMeansTheDevicesThatWork() {
        assertThat(preflight.resolve(params("device=all"))).containsExactly(new Availability.Candidate(params(), null));
    }

    @ParameterizedTest
    @CsvSource({"device=cuda,CPU build", "device=gpu,no device gpu", "precision=bf16,no bf16 setting"})
    @NeedsOnnxRuntime
    void nothingFallsBackToWhatIsThere(String change, String reason) {
        assertThat(preflight.resolve(params(change)).get(0).unavailable()).contains(reason);
        assertThatThrownBy(() -> Inference.prepare(params(change)).close())
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aBareNameMeansTheFirstOfSeveralDevices() {
        List<EngineDevice> two = List.of(
                new EngineDevice("openvino", "1", "gpu.0", true, "first"),
                new EngineDevice("openvino", "1", "gpu.1", true, "second"));
        Function<String, String> obstacle = device -> Obstacles.to(
                InferenceCase.parse(params("engine=openvino", "device=" + device))
                        .settings(),
                List.of(MetricGan.INPUT),
                two);
        assertThat(obstacle.apply("gpu")).isNull();
        assertThat(obstacle.apply("gpu.1")).isNull();
        assertThat(obstacle.apply("gpu.2")).contains("no device gpu.2");
    }

    @Test
    @NeedsOnnxRuntime
    void aFixedBatchIsNeverLabelledAsAnother(@TempDir Path folder) throws IOException {
        String model = "model=" + TestModels.write(folder, TestModels.matMul(1, "", 4));
        assertThatThrownBy(() -> preflight.normalize(params(model, "shape=4"))).hasMessageContaining("Use -p batch=1");
        assertThat(preflight.fit(params(model), Set.of("model")))
                .containsEntry("batch", "1")
                .containsEntry("shape", "4");
        assertThat(preflight
                        .resolve(params(model, "shape=4", "batch=1", "shapes=dynamic"))
                        .get(0)
                        .unavailable())
                .contains("fixed size");
    }

    @Test
    @NeedsOnnxRuntime
    void anAxisThatOnnxRuntimeCannotFixIsReportedAsDynamic(@TempDir Path folder) throws IOException {
        String model = "model=" + TestModels.write(folder, TestModels.matMul(0, "", 4));
        try (Inference inference = Inference.prepare(params(model, "shape=4"))) {
            inference.load();
            assertThat(inference.check()).containsEntry("shapes", "dynamic").containsEntry("weights", "from file");
        }
    }

    @ParameterizedTest
    @CsvSource({"f32, static, no f32", "bf16, static, no bf16", "auto, dynamic, fixed sizes", "auto, static, null"})
    void anNpuIsAskedOnlyForWhatItHas(String precision, String shapes, String obstacle) {
        InferenceCase settings = InferenceCase.parse(
                Map.of("engine", "openvino", "device", "npu", "precision", precision, "shapes", shapes));

        assertThat(String.valueOf(Obstacles.to(
                        settings.settings(),
                        List.of(MetricGan.INPUT),
                        List.of(new EngineDevice("openvino", "2026", "npu", true, "")))))
                .contains(obstacle);
    }
}
