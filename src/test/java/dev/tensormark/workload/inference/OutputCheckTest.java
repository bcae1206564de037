package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.workload.Shape;
import java.nio.FloatBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputCheckTest {
    @Test
    void givesTheLargestDifferenceOverAllOutputs() {
        assertThat(OutputCheck.largestDeviation(
                        List.of(tensor(100, 1), tensor(64)), List.of(tensor(100, 1.03125f), tensor(64.0625f)), true))
                .isEqualTo(0.0625);
    }

    @Test
    void allowsMoreAtReducedPrecision() {
        assertThat(check(1.015625f, false)).isEqualTo(0.015625);
        assertThatThrownBy(() -> check(1.015625f, true)).hasMessageContaining("differs");
        assertThatThrownBy(() -> check(1.1f, false)).hasMessageContaining("differs");
    }

    @ParameterizedTest
    @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY})
    void refusesWhatIsNotFinite(float value) {
        assertThatThrownBy(() -> check(value, false)).hasMessageContaining("output holds NaN");
        assertThatThrownBy(() -> OutputCheck.largestDeviation(List.of(tensor(value)), List.of(tensor(value)), true))
                .hasMessageContaining("cannot be checked");
    }

    private static double check(float first, boolean fullPrecision) {
        return OutputCheck.largestDeviation(List.of(tensor(1, 1)), List.of(tensor(first, 1)), fullPrecision);
    }

    private static Tensor tensor(float... values) {
        return new Tensor(Shape.of(values.length), FloatBuffer.wrap(values));
    }
}
