package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.gate.Reason;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@NeedsOnnxRuntime
@DisabledOnOs(OS.WINDOWS)
class ScoresTest {
    @TempDir
    Path folder;

    private Path scaling(String name, float... factors) throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Mul", Map.of(), "x", graph.floats("factors", factors, 2));
        return Files.write(
                folder.resolve(name),
                TestModels.model(graph, List.of(TestModels.port("x:float32:n,2")), TestModels.port("y/0:float32:n,2"))
                        .toByteArray());
    }

    /** The model makes the second class a tenth larger, which changes the winner in one sample of four. */
    private Map<String, Object> check(String score) throws IOException {
        Path samples = TestModels.npy(folder.resolve("x.npy"), "4, 2", 1, 0.95, 1, 0, 0, 1, 0.5, 1);
        try (Inference inference = Inference.prepare(Map.of(
                "model",
                scaling("new.onnx", 1, 1.1f).toString(),
                "reference",
                scaling("old.onnx", 1, 1).toString(),
                "batch",
                "2",
                "inputs",
                "x=each:" + samples,
                "score",
                score))) {
            inference.load();
            return inference.check();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0.75, , ",
        "0.8, , scores 0.75 on your input",
        ", 22dB, ",
        ", 23dB, ratio of 22.5 dB",
        ", 11%, ",
        ", 9%, off by 10%",
        "0.7, 9%, off by 10%"
    })
    void oneCheckHoldsScoresAndTolerances(Double score, String tolerance, String objection) throws IOException {
        AccuracyLimit given = tolerance == null ? AccuracyLimit.NONE : AccuracyLimit.parse("it", tolerance);

        Optional<String> found =
                OutputReason.of(given.withScore(score).forACase(true, 0.01).judge(check("top1"))).stream()
                        .filter(output -> !output.ruling().isCleared())
                        .map(Reason::text)
                        .findFirst();

        assertThat(found.orElse("none")).contains(objection == null ? "none" : objection);
    }

    @Test
    void aProgramGetsBothSidesAsNumPyFiles() throws IOException {
        Path kept = Files.createDirectory(folder.resolve("kept"));

        assertThat(check("f() { cp -r \"$@\" '" + kept + "'; echo 0.5; }; f")).containsEntry("minScore", 0.5);

        for (String side : List.of("reference", "candidate")) {
            Map<String, String> params = Map.of("inputs", "x=" + kept.resolve(side + "/y_0/000000.npy"));
            Tensor values = SamplePlan.of(
                            List.of(TestModels.port("x:float32:2,2")),
                            Map.of(),
                            InferenceCase.parse(params).settings(),
                            1)
                    .makeTensors()
                    .get(0)
                    .get(0);
            assertThat(values.get(3)).isEqualTo(side.equals("reference") ? 1 : 1.1f);
        }
    }

    @ParameterizedTest
    @CsvSource({"echo, printed '/", "false, failed", "echo NaN; true, printed 'NaN'"})
    void aProgramThatGivesNoNumberFailsTheCase(String command, String message) {
        assertThatThrownBy(() -> check(command))
                .isInstanceOf(WorkloadException.class)
                .hasMessageContaining(message);
    }
}
