package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.result.RunFolder;
import dev.tensormark.serve.engine.OnnxRuntimeEngine;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.input.StatePairs;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.workload.inference.Inference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that make a model faster and say where its time goes, on the real engines. */
@NeedsOnnxRuntime
@Tag("slow")
class ModelCommandsTest {
    @TempDir
    Path folder;

    @Test
    void inspectNamesWarningsWithTheirCureAndProposesState() throws Exception {
        ModelProto.Builder model = TestModels.accumulator(1).toBuilder();
        model.getGraphBuilder().getInitializerBuilder(0).setName("cell.decay");
        model.getGraphBuilder().getNodeBuilder(0).setInput(1, "cell.decay");
        model.getGraphBuilder()
                .addInputBuilder()
                .setName("cell.decay")
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(1);
        TestModels.write(folder, model.build());

        assertThat(new ChildJvm(folder)
                        .tensormark("model", "inspect", "a model.onnx")
                        .out())
                .contains(
                        "1 weights are listed as inputs",
                        "From onnxruntime: Initializer cell.decay appears in graph inputs",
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
                        "--allow-generated-input",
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
    void optimizeWritesNothingPastItsToleranceOrOverAnotherModelsResult() throws Exception {
        Path model = TestModels.write(folder, TestModels.matMul(1, "", 64));
        Path out = folder.resolve("out.onnx");

        ChildJvm.Exit exit = InProcess.tensormark(
                "model", "optimize", model.toString(), out.toString(), "--precision", "int8", "--tolerance", "0.01%");

        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.err()).contains("over the tolerance", "Nothing was written");
        assertThat(out).doesNotExist();
        Files.write(out, Optimized.of(ModelFile.read(model), true).model().toByteArray());
        TestModels.write(folder, TestModels.matMul(1, "", 32));
        assertThat(InProcess.tensormark("model", "optimize", model.toString(), out.toString())
                        .err())
                .contains("no mark of being made from this model");
    }

    @Test
    void aBatchThatIsFixedInsideTheGraphIsFound() throws Exception {
        OnnxGraph graph = new OnnxGraph();
        graph.node(
                "Reshape",
                Map.of(),
                "x",
                graph.node("Cast", Map.of("to", 7), graph.floats("to", new float[] {1, 8}, 2)));
        Path model = TestModels.write(
                folder,
                TestModels.model(
                        graph, List.of(TestModels.port("x:float32:batch,8")), TestModels.port("y:float32:1,8")));

        assertThat(InProcess.tensormark("run", "--tables", "infer$", "--dry-run", "-p", "model=" + model)
                        .out())
                .contains("batch=1 ")
                .doesNotContain("batch=14");
    }

    @Test
    void theMemoryOfSamplesIsNotTheModels() throws Exception {
        assumeTrue(SystemUtils.IS_OS_LINUX);
        OnnxGraph graph = new OnnxGraph();
        graph.node("ReduceMean", Map.of(), "x");
        TestModels.write(
                folder,
                TestModels.model(
                        graph, List.of(TestModels.port("x:float32:1,250000")), TestModels.port("y:float32:1,1")));
        Files.writeString(folder.resolve("p.json"), """
                {"settings": {"forks": 1, "warmupIterations": 0, "iterations": 1, "time": "10ms"},
                 "benchmarks": [{"include": "infer$", "params": {"model": "a model.onnx", "inputs": ["x=each:2.npy", "x=each:60.npy"]}}]}""");
        for (int count : List.of(2, 60)) {
            TestModels.npy(folder.resolve(count + ".npy"), count + ", 1, 250000", new double[count * 250_000]);
        }

        new ChildJvm(folder).tensormark("run", "--tables", "--profile", "p.json");

        List<Long> mebibytes = new RunFolder(folder.resolve("results/latest"))
                .readRecord().cases().stream()
                        .map(one -> ((Number) one.facts().get("maxResidentBytes")).longValue() >> 20)
                        .toList();
        assertThat(mebibytes.get(1)).isCloseTo(mebibytes.get(0), within(30L));
    }

    @Test
    void stateIsProposedFromShapesAloneAndARunSaysThatItIsNotCarried() throws IOException {
        Function<String, List<Port>> ports =
                text -> Stream.of(text.split(" ")).map(TestModels::port).toList();

        assertThat(StatePairs.propose(
                        ports.apply("input_2:float32:1,8 input_3:float32:1,2,4 input_4:float32:1,2,4"),
                        ports.apply("act:float32:1,8 stack_2:float32:1,2,4 stack_3:float32:1,2,4")))
                .containsExactly("input_3=previous:stack_2", "input_4=previous:stack_3");
        assertThat(StatePairs.propose(
                        ports.apply("left:float32:1,8 right:float32:1,8"), ports.apply("sum:float32:1,8")))
                .isEmpty();
        try (Inference inference = Inference.prepare(Map.of(
                "model", TestModels.write(folder, TestModels.accumulator(1)).toString()))) {
            inference.load();
            assertThat(AccuracyFacts.of(inference.check()).adviceOnInputs().orElseThrow())
                    .contains("random state", "state=previous:state_out");
        }
    }

    @Test
    void theJavaForCudaMakesTheEnvironmentFirst() {
        assertThat(new OnnxRuntimeEngine()
                        .recipe(
                                "m.onnx",
                                List.of(),
                                List.of(),
                                InferenceCase.parse(Map.of("device", "cuda")).settings())
                        .lines()
                        .get(0))
                .contains("OrtEnvironment.getEnvironment()");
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
                 "benchmarks": [{"include": "infer$", "params": {"model": "bad.onnx", "reference": "good.onnx", "inputs": "x=0.25;state=1"}}],
                 "gate": [{"include": "infer$", "budgets": {"deviation": 0.5}}, {"include": "infer$", "budgets": {"deviation": "10%"}}]}""");

        ChildJvm.Exit exit = new ChildJvm(folder).tensormark("run", "--tables", "--profile", "p.json");

        assertThat(exit.status()).as(exit.err()).isEqualTo(1);
        assertThat(exit.out())
                .contains("DIFFERS", "accuracy of each output")
                .containsPattern("y +1.0e\\+00 +40% +8.0 +1 +generated input");
        assertThat(exit.err())
                .contains(
                        "'y' is off by up to 1.0e+00 on generated input, which is over its budget of 0.5.",
                        "over the tolerance of 10%.");
    }

    @Test
    void nothingToQuantizeDoesNotFailARequiredEngine() throws Exception {
        Path model = TestModels.write(folder, TestModels.accumulator(1));

        ChildJvm.Exit exit = InProcess.tensormark(
                "run",
                "--tables",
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
