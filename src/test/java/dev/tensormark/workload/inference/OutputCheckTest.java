package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class OutputCheckTest {
    @Test
    void givesTheLargestDifferenceOverAllOutputs() {
        assertThat(of(
                        Map.of(0, tensor(100, 1), 1, tensor(64)),
                        Map.of(0, tensor(100, 1.03125f), 1, tensor(64.0625f)),
                        true))
                .isEqualTo(new OutputCheck(OutputFinding.AGREES, 0.0625, 0.0625 / 64));
    }

    @Test
    void allowsMoreAtReducedPrecision() {
        assertThat(check(1.015625f, false).finding()).hasToString("agrees");
        assertThatThrownBy(check(1.015625f, true)::requireAgreement).hasMessageContaining("differs");
        assertThat(check(1.1f, false).finding()).hasToString("differs");
    }

    @Test
    void flagsWhatIsNotFiniteUnlessBothHaveTheSameInfinity() {
        assertThatThrownBy(check(Float.NaN, false)::requireAgreement).hasMessageContaining("output holds NaN");
        assertThat(check(Float.POSITIVE_INFINITY, false).finding()).hasToString("differs");
        Map<Integer, Tensor> masked = Map.of(0, tensor(Float.NEGATIVE_INFINITY, 1));
        assertThat(of(masked, masked, true).finding()).hasToString("agrees");
        assertThat(of(masked, Map.of(0, tensor(Float.NEGATIVE_INFINITY, 2)), true)
                        .finding())
                .hasToString("differs");
        assertThat(of(Map.of(0, tensor(Float.NaN)), Map.of(0, tensor(1)), true).finding())
                .hasToString("differs");
    }

    @Test
    void neverAgreesWithoutALikeReference() {
        assertThat(of(Map.of(), Map.of(0, tensor(1)), true).finding()).hasToString("unchecked");
        assertThat(of(Map.of(0, tensor(1, 1)), Map.of(0, tensor(1)), true).finding())
                .hasToString("differs");
    }

    private static OutputCheck check(float first, boolean fullPrecision) {
        return of(Map.of(0, tensor(1, 1)), Map.of(0, tensor(first, 1)), fullPrecision);
    }

    private static Tensor tensor(float... values) {
        Tensor tensor = Tensor.allocate(ElementType.FLOAT32, Shape.of(values.length));
        tensor.memory().asFloatBuffer().put(values);
        return tensor;
    }

    @Test
    void addsUpSignalAndNoiseOverAllCalls() {
        Map<Integer, OutputError> errors = new TreeMap<>();
        OutputError.addAll(errors, Map.of(0, tensor(6, 0)), Map.of(0, tensor(6, 1)));
        OutputError.addAll(errors, Map.of(0, tensor(0, 8)), Map.of(0, tensor(0, 8)));

        assertThat(errors.get(0).toFacts("y")).contains(new AccuracyFacts.Output("y", 1, 20.0));
        assertThat(errors.get(0).judge(true).relative()).isEqualTo(1.0 / 8);
    }

    private static OutputCheck of(Map<Integer, Tensor> reference, Map<Integer, Tensor> actual, boolean fullPrecision) {
        Map<Integer, OutputError> errors = new TreeMap<>();
        OutputError.addAll(errors, reference, actual);
        return OutputCheck.of(errors.values(), fullPrecision);
    }
}
