package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.result.Results;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The inference benchmark through real forks. */
@Tag("slow")
class InferenceRunTest {
    @TempDir
    Path folder;

    @Test
    @NeedsOnnxRuntime
    void bothEnginesTimeAnExportedModel() throws Exception {
        ChildJvm.needOpenVino();
        Files.write(folder.resolve("my model.onnx"), MetricGan.toOnnx());
        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark(
                        "run",
                        "--tables",
                        "Inference",
                        "--profile",
                        "smoke",
                        "-p",
                        "model=my model.onnx",
                        "-p",
                        "batch=2",
                        "-p",
                        "shape=9x257",
                        "-p",
                        "precision=f32",
                        "-p",
                        "device=cpu",
                        "--require",
                        "openvino");

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out())
                .containsPattern("onnxruntime +cpu +f32 +2 +9x257 +\\d+")
                .containsPattern("openvino +cpu +f32 +2 +9x257 +\\d+")
                .contains("p50/camera", "Cold start", "Deviation", "Model: my model.onnx")
                .contains("on generated input and untrained weights");
        Path run = folder.resolve("results/latest");
        assertThat(InProcess.tensormark("report", run.toString()).out()).isEqualTo(exit.out());
        assertThat(run.resolve("report.md"))
                .hasContent(InProcess.tensormark("report", run.toString(), "--format", "markdown")
                        .out());
        assertThat(run.resolve("tables/MaskInferenceBenchmark.infer.csv"))
                .content()
                .hasLineCount(3);
    }

    @Test
    @NeedsOnnxRuntime
    void aMissingEngineThatWasNamedIsNotCheckedAndFailsWhenRequired() throws Exception {
        ChildJvm jvm = new ChildJvm(folder).withEnvironment(Map.of("TENSORMARK_OPENVINO_DIR", folder.toString()));
        ChildJvm.Exit optional = jvm.tensormark("run", "--tables", "Inference", "-p", "engine=openvino");
        assertThat(optional.status()).as(optional.err()).isEqualTo(3);
        assertThat(optional.out()).contains("unavailable", "holds no OpenVINO", "Nothing was measured");

        ChildJvm.Exit required =
                jvm.tensormark("run", "--tables", "Inference", "-p", "engine=openvino", "--require", "OpenVINO");
        assertThat(required.status()).isEqualTo(1);
        assertThat(required.err()).contains("Error: openvino is required");

        assertThat(InProcess.tensormark(
                                "run",
                                "--tables",
                                "Inference",
                                "-p",
                                "engine=onnxruntime",
                                "--require",
                                "gpu",
                                "--dry-run")
                        .status())
                .isEqualTo(1);
        assertThat(jvm.tensormark("run", "--tables", "--require", "gpu", "--shard", "1/2", "--dry-run")
                        .status())
                .isEqualTo(1);
        assertThat(jvm.tensormark("devices").out())
                .containsPattern("onnxruntime +1\\.28\\.0 +cpu +available")
                .contains("holds no OpenVINO");
    }

    @Test
    @NeedsOnnxRuntime
    void jmhsOwnCommandLineNeedsNoLibraryPath() throws Exception {
        ChildJvm.needOpenVino();
        ChildJvm.Exit exit = new ChildJvm(folder)
                .withoutLibraryPath()
                .tensormark(
                        "infer -p engine=openvino -p batch=1 -p shape=1x257 -p bacth=4 -f 1 -wi 0 -i 1 -r 100ms -prof gc -rf json"
                                .split(" "));
        assertThat(exit.status()).as(exit.out()).isZero();
        assertThat(exit.out()).contains("\"precision\":\"f32\"", "gc.alloc.rate.norm");
        assertThat(exit.err()).contains("Warning: Unknown parameter 'bacth'");
        assertThat(Results.read(folder.resolve("jmh-result.json"))
                        .measurements()
                        .get(0)
                        .calls()
                        .total())
                .isPositive();
    }

    @Test
    @NeedsOnnxRuntime
    void aModelReplacedDuringARunIsNotReportedAsTheSame() throws Exception {
        byte[] model = Files.readAllBytes(TestModels.write(folder, TestModels.matMul(0, "n", 64)));
        Path file = Files.write(folder.resolve("m.onnx"), model);
        ChildJvm jvm = new ChildJvm(folder);
        Process run = jvm.start(
                Main.class,
                "run infer --profile smoke -p engine=onnxruntime -p precision=f32 -p batch=1 -p model=m.onnx"
                        .split(" "));
        ChildJvm.await("the plan", () -> Files.exists(folder.resolve("results/latest/run.json")));
        model[model.length / 2] ^= 1;
        AtomicFiles.write(file, model);

        ChildJvm.Exit exit = jvm.finish(run);
        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.out()).contains("m.onnx changed during the run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t", "-opi"})
    void jmhsOwnCommandLineFailsWhenACaseDoes(String flag) throws Exception {
        ChildJvm.Exit exit =
                new ChildJvm(folder).tensormark(("infer " + flag + " 2 -f 1 -wi 0 -i 1 -r 100ms").split(" "));
        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.out()).contains(flag + " must be 1");
    }
}
