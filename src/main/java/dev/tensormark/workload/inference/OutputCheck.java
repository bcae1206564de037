package dev.tensormark.workload.inference;

import dev.tensormark.workload.OutputFinding;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * How an engine's outputs compare with the reference.
 *
 * @param deviation the largest absolute difference over all outputs
 * @param relative the largest difference as a share of its output's largest reference value
 */
record OutputCheck(OutputFinding finding, double deviation, double relative) {
    /** Shares of the largest reference value. Rounding stays far below them; a wrong answer does not. */
    private static final double F32_TOLERANCE = 1e-3;

    private static final double REDUCED_TOLERANCE = 5e-2;

    /** An output near zero is most often the tail of a sigmoid or a difference, and has the rounding of values near 1. */
    private static final double LEAST_SCALE = 5e-4;

    /** Both maps are by the output's index, and lack those that could not be had as tensors. */
    static OutputCheck of(Map<Integer, Tensor> reference, Map<Integer, Tensor> actual, boolean fullPrecision) {
        return actual.entrySet().stream()
                .map(output -> compare(
                        reference.get(output.getKey()),
                        output.getValue(),
                        fullPrecision ? F32_TOLERANCE : REDUCED_TOLERANCE))
                .reduce(new OutputCheck(OutputFinding.UNCHECKED, 0, 0), OutputCheck::worse);
    }

    /** @throws WorkloadException unless the outputs agree */
    void requireAgreement() {
        if (finding != OutputFinding.AGREES) {
            throw new WorkloadException(
                    finding == OutputFinding.NAN
                            ? "The output holds NaN."
                            : String.format(
                                    Locale.ROOT,
                                    "The output differs from ONNX Runtime's CPU f32 result by %.2g, which rounding does not explain.",
                                    deviation));
        }
    }

    private static OutputCheck compare(@Nullable Tensor reference, Tensor actual, double tolerance) {
        if (IntStream.range(0, actual.size()).anyMatch(i -> Double.isNaN(actual.get(i)))) {
            return new OutputCheck(OutputFinding.NAN, Double.NaN, Double.NaN);
        }
        if (reference == null) {
            return new OutputCheck(OutputFinding.UNCHECKED, 0, 0);
        }
        if (reference.size() != actual.size()) {
            return new OutputCheck(OutputFinding.DIFFERS, Double.NaN, Double.NaN);
        }
        double deviation = 0;
        double scale = LEAST_SCALE;
        for (int i = 0, size = reference.size(); i < size; i++) {
            double expected = reference.get(i);
            // A masked score is minus infinity on both sides, which is no difference.
            scale = Math.max(scale, Double.isFinite(expected) ? Math.abs(expected) : 0);
            deviation = Math.max(deviation, actual.get(i) == expected ? 0 : Math.abs(actual.get(i) - expected));
        }
        return new OutputCheck(
                deviation <= scale * tolerance ? OutputFinding.AGREES : OutputFinding.DIFFERS,
                deviation,
                deviation / scale);
    }

    private OutputCheck worse(OutputCheck other) {
        return new OutputCheck(
                ObjectUtils.max(finding, other.finding),
                Math.max(deviation, other.deviation),
                Math.max(relative, other.relative));
    }
}
