package dev.tensormark.workload.inference;

import dev.tensormark.workload.WorkloadException;
import java.util.List;
import java.util.Locale;

/** Compares an engine's outputs with the reference. */
final class OutputCheck {
    /** Shares of the largest reference value. Rounding stays far below them; a wrong answer does not. */
    private static final double F32_TOLERANCE = 1e-3;

    private static final double REDUCED_TOLERANCE = 5e-2;

    private OutputCheck() {}

    /**
     * The largest absolute difference over all outputs.
     *
     * @throws WorkloadException if an output is not finite or differs by more than its precision explains
     */
    static double largestDeviation(List<Tensor> reference, List<Tensor> actual, boolean fullPrecision) {
        double largest = 0;
        for (int i = 0; i < reference.size(); i++) {
            largest = Math.max(largest, deviation(reference.get(i), actual.get(i), fullPrecision));
        }
        return largest;
    }

    private static double deviation(Tensor reference, Tensor actual, boolean fullPrecision) {
        double deviation = 0;
        double scale = 0;
        for (int i = 0; i < reference.size(); i++) {
            double expected = reference.values().get(i);
            scale = Math.max(scale, Math.abs(expected));
            deviation = Math.max(deviation, Math.abs(actual.values().get(i) - expected));
        }
        if (!Double.isFinite(scale)) {
            throw new WorkloadException(
                    "The model gives NaN or infinite values for standard normal input, so its answer cannot be checked.");
        }
        if (!Double.isFinite(deviation)) {
            throw new WorkloadException(
                    "The output holds NaN or infinite values; ONNX Runtime's CPU f32 result has none.");
        }
        double limit = scale * (fullPrecision ? F32_TOLERANCE : REDUCED_TOLERANCE);
        if (deviation > limit) {
            throw new WorkloadException(String.format(
                    Locale.ROOT,
                    "The output differs from ONNX Runtime's CPU f32 result by %.2g, where at most %.2g is accepted.",
                    deviation,
                    limit));
        }
        return deviation;
    }
}
