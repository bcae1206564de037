package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.cli.InProcess;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.model.check.Lane;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.TestGraph;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import onnx.Onnx.ModelProto;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Models held against their originals, on ONNX Runtime. */
@NeedsOnnxRuntime
class AccuracyTest {
    private static final String STATE = "state=previous:state_out";

    @TempDir
    Path folder;

    @Test
    void int8IsCloseToTheOriginalAndSaysWhatItWasMeasuredOn() {
        Map<String, Object> facts = check("precision=int8", "batch=2", "shape=9x257");

        assertThat(facts).containsEntry("precision", "int8").containsEntry("output", "agrees");
        assertThat((double) facts.get("maxDeviation")).isBetween(1e-5, 2e-2);
        assertThat(OutputFacts.allIn(facts))
                .singleElement()
                .satisfies(mask -> assertThat(mask.minSnrDb()).isGreaterThan(40));
        assertThat(AccuracyFacts.basis(facts)).isEqualTo("generated input and untrained weights");
    }

    @Test
    void anErrorThatGrowsInTheStateIsSeenOnlyOverTheWholeStream() throws IOException {
        String original = "reference=" + write("original.onnx", TestModels.accumulator(1));
        String damaged = "model=" + write("damaged.onnx", TestModels.accumulator(0.9999f));
        Path ones = TestModels.npy(
                folder.resolve("ones.npy"),
                "200, 2",
                DoubleStream.generate(() -> 1).limit(400).toArray());

        assertThat(check(damaged, original, "inputs=x=1;" + STATE)).containsEntry("output", "agrees");
        Map<String, Object> whole = check(damaged, original, "inputs=x=each:" + ones + ";" + STATE);
        assertThat(whole).containsEntry("output", "differs").containsKey("referenceSha256");
        assertThat((double) whole.get("maxError:y"))
                .isCloseTo(2 * (200 - (1 - Math.pow(0.9999f, 200)) / (1 - 0.9999f)), within(0.01));
        assertThat(AccuracyFacts.isAgainstItself("onnxruntime", check(damaged))).isTrue();
    }

    @Test
    void eachBatchOfCamerasHasItsOwnState() throws IOException {
        try (Inference inference = Inference.prepare(
                params("model=" + write("m.onnx", TestModels.accumulator(1)), "inputs=x=1;" + STATE))) {
            inference.load();
            Lane often = inference.model.lane(0);
            Lane once = inference.model.lane(1);
            IntStream.range(0, 4).forEach(call -> inference.call(often));

            assertThat(inference.model.callAndRead(once).get(1).tensor().get(0)).isEqualTo(1);
            assertThat(inference.model.callAndRead(often).get(1).tensor().get(0))
                    .isEqualTo(5);
        }
    }

    @Test
    void aStateThatGrowsIsRefusedBeforeAnyFork() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Concat", Map.of("axis", 1), "past", "x");
        Path model = write(
                "m.onnx",
                TestModels.model(
                        graph,
                        List.of(TestModels.port("x:float32:1,2"), TestModels.port("past:float32:1,old")),
                        TestModels.port("present:float32:1,?")));

        ChildJvm.Exit exit = InProcess.tensormark(
                "run",
                "--tables",
                "infer$",
                "--dry-run",
                "-p",
                "engine=onnxruntime",
                "-p",
                "model=" + model,
                "-p",
                "inputs=old=4;past=previous:present");

        assertThat(exit.status()).isEqualTo(2);
        assertThat(exit.err()).contains("'past' grows", "from 1x4 to 1x6");
    }

    @Test
    void anOutputOfTheReferenceThatTheModelLacksIsNamed() throws IOException {
        TestGraph graph = new TestGraph("x:float32:1,2").nodes("y = Tanh(x)", "z = Neg(x)");
        assertThat(check(
                        "model=" + graph.write(folder.resolve("a.onnx"), "y:float32:1,2"),
                        "reference=" + graph.write(folder.resolve("b.onnx"), "y:float32:1,2", "z:float32:1,2")))
                .containsEntry("output", "differs")
                .containsEntry("compared:z", "missing");
    }

    /** Folding a normalization into a convolution changes the last bits, and the model magnifies those, as a quantized one does. */
    @Test
    void aDifferenceThatGraphOptimizationMakesIsPutDownToTheSettings() throws IOException {
        Path model = new TestGraph("x:float32:1,4,8,8")
                .normal("w", 1, 4, 4, 1, 1)
                .normal("s", 2, 4)
                .normal("b", 3, 4)
                .row("v", 1, 2, 3, 5)
                .row("far", 1e6)
                .nodes(
                        "c = Conv(x w)",
                        "n = BatchNormalization(c s b b v)",
                        "r = Tanh(n)",
                        "large = Mul(r far)",
                        "y = Sin(large)")
                .write(folder.resolve("m.onnx"), "y:float32:1,4,8,8");
        Map<String, Object> facts = check("model=" + model, "shape=4x8x8", "options=optimization=none");
        assertThat((double) facts.get("maxRelativeError:y")).isGreaterThan(0.01);
        assertThat(facts).containsEntry("output", "agrees").containsEntry("cause:y", "settings");
    }

    @Test
    void aReferenceWithOtherInputsIsRefused() throws IOException {
        assertThatThrownBy(() -> new InferencePreflight()
                        .normalize(params(
                                "model=" + write("a.onnx", TestModels.matMul(1, "", 2)),
                                "reference=" + write("b.onnx", TestModels.accumulator(1)))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("takes [x, state], and the model [x]");
    }

    @Test
    void twoModelsAreSetAgainstEachOther() throws IOException {
        Map<String, String> base = params("model=" + write("a.onnx", TestModels.accumulator(1)), "inputs=x=1;state=1");
        Map<String, String> next =
                params("model=" + write("b.onnx", TestModels.accumulator(0.8f)), "inputs=x=1;state=1");

        assertThat(new InferencePreflight().contrast(base, next))
                .singleElement()
                .asString()
                .contains("on generated input", "'y' is off by 10%", "(SNR 20.0 dB)");
        assertThat(new InferencePreflight().contrast(base, base)).isEmpty();
    }

    private Path write(String name, ModelProto model) throws IOException {
        return Files.write(folder.resolve(name), model.toByteArray());
    }

    private static Map<String, String> params(String... changes) {
        return TestModels.params(ArrayUtils.addAll(new String[] {"batch=1", "shape=2", "threads=1"}, changes));
    }

    private static Map<String, Object> check(String... changes) {
        try (Inference inference = Inference.prepare(params(changes))) {
            inference.load();
            return inference.check();
        }
    }
}
