package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.workload.inference.model.TestModels;
import java.nio.file.Files;
import java.nio.file.Path;
import onnx.Onnx.ModelProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that make a model faster and say where its time goes, on the real engines. */
@NeedsOnnxRuntime
class ModelCommandsTest {
    @TempDir
    Path folder;

    @Test
    void inspectNamesWarningsWithTheirCureAndProposesState() throws Exception {
        ModelProto.Builder model = TestModels.accumulator(1).toBuilder();
        model.getGraphBuilder()
                .addInputBuilder()
                .setName("decay")
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(1);
        TestModels.write(folder, model.build());

        assertThat(new ChildJvm(folder)
                        .tensormark("model", "inspect", "a model.onnx")
                        .out())
                .contains(
                        "1 weights are listed as inputs",
                        "From onnxruntime: Initializer decay appears in graph inputs",
                        "Cure: Run model optimize",
                        "inputs=state=previous:state_out");
    }

    @Test
    void optimizeMeasuresItsResultAndNeverReplacesAnotherFile() throws Exception {
        Path model = TestModels.write(folder, TestModels.matMul(1, "", 8));

        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark(
                        "model",
                        "optimize",
                        "a model.onnx",
                        "a,b.onnx",
                        "--precision",
                        "int8",
                        "-p",
                        "threads=1",
                        "--max-time",
                        "1s");

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out())
                .contains("1 node is quantized to int8", "Error against a model.onnx, on generated input", "SNR dB")
                .containsPattern("times as fast|could not be compared");
        assertThat(InProcess.tensormark(
                                "model", "optimize", folder.resolve("a,b.onnx").toString(), model.toString())
                        .err())
                .contains("exists, and would be lost");
    }

    @Test
    void profileSetsEnginesAndPrecisionsSideBySide() throws Exception {
        ChildJvm.needOpenVino();
        TestModels.write(folder, TestModels.matMul(0, "n", 512));

        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark(
                        "model",
                        "profile",
                        "a model.onnx",
                        "-p",
                        "engine=onnxruntime,openvino",
                        "-p",
                        "precision=f32,int8");

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out())
                .contains("A ms", "C Share", "DynamicQuantizeMatMul", "FullyConnected")
                .containsPattern("MatMul_0 +MatMul +\\d");
        assertThat(exit.err()).contains("engine=openvino precision=int8 is unavailable");
    }

    @Test
    void aDamagedModelBreaksItsDeviationBudget() throws Exception {
        Files.write(folder.resolve("good.onnx"), TestModels.accumulator(1).toByteArray());
        Files.write(folder.resolve("bad.onnx"), TestModels.accumulator(0.5f).toByteArray());
        Files.writeString(folder.resolve("p.json"), """
                {"settings": {"forks": 1, "warmupIterations": 0, "iterations": 1, "time": "10ms"},
                 "benchmarks": [{"include": "infer$", "params": {"model": "bad.onnx", "reference": "good.onnx", "inputs": "x=1;state=1"}}],
                 "gate": [{"include": "infer$", "budgets": {"deviation": 0.5}}, {"include": "infer$", "budgets": {"deviation": "10%"}}]}""");

        ChildJvm.Exit exit = new ChildJvm(folder).tensormark("run", "--profile", "p.json");

        assertThat(exit.status()).as(exit.err()).isEqualTo(1);
        assertThat(exit.out())
                .contains("DIFFERS", "accuracy of each output")
                .containsPattern("y +1.0e\\+00 +12.0 +1 +generated input");
        assertThat(exit.err())
                .contains(
                        "deviation is 1, over its budget of 0.5. That is on generated input.",
                        "deviation is 25%, over its budget of 10%.");
    }

    @Test
    void nothingToQuantizeDoesNotFailARequiredEngine() throws Exception {
        Path model = TestModels.write(folder, TestModels.accumulator(1));

        ChildJvm.Exit exit = InProcess.tensormark(
                "run",
                "infer$",
                "--dry-run",
                "--require",
                "onnxruntime",
                "-p",
                "engine=onnxruntime",
                "-p",
                "device=cpu",
                "-p",
                "model=" + model);

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out()).contains("nothing to quantize");
    }
}
