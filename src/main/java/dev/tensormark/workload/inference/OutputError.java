package dev.tensormark.workload.inference;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How far one output is from the reference, over all calls. */
final class OutputError {
    /** Shares of the largest reference value. Rounding stays far below them; a wrong answer does not. */
    private static final double F32_TOLERANCE = 1e-3;

    private static final double REDUCED_TOLERANCE = 5e-2;

    /** An output near zero is most often the tail of a sigmoid or a difference, and has the rounding of values near 1. */
    private static final double LEAST_SCALE = 5e-4;

    private static final double MOST_DECIBELS = 999;

    private boolean holdsNan;
    private boolean compared;
    private double deviation;
    private double scale = LEAST_SCALE;
    private double signal;
    private double noise;

    /** Adds one call's outputs. The maps are by the output's index, and lack those that could not be had as tensors. */
    static void addAll(Map<Integer, OutputError> errors, Map<Integer, Tensor> reference, Map<Integer, Tensor> actual) {
        actual.forEach((index, output) ->
                errors.computeIfAbsent(index, first -> new OutputError()).add(reference.get(index), output));
    }

    OutputCheck judge(boolean fullPrecision) {
        if (holdsNan) {
            return new OutputCheck(OutputFinding.NAN, Double.NaN, Double.NaN);
        }
        boolean close = deviation <= scale * (fullPrecision ? F32_TOLERANCE : REDUCED_TOLERANCE);
        return new OutputCheck(
                !compared ? OutputFinding.UNCHECKED : close ? OutputFinding.AGREES : OutputFinding.DIFFERS,
                deviation,
                deviation / scale);
    }

    /** The ratio of signal to noise, kept finite for JSON. */
    double decibels() {
        return noise == 0
                ? MOST_DECIBELS
                : Math.max(-MOST_DECIBELS, Math.min(MOST_DECIBELS, 10 * Math.log10(signal / noise)));
    }

    /** Nothing where the two cannot be subtracted. */
    Optional<AccuracyFacts.Output> toFacts(String name) {
        double decibels = 10 * Math.log10(signal / noise);
        return compared && !holdsNan && Double.isFinite(deviation)
                ? Optional.of(new AccuracyFacts.Output(name, deviation, Double.isFinite(decibels) ? decibels : null))
                : Optional.empty();
    }

    private void add(@Nullable Tensor reference, Tensor actual) {
        holdsNan |= IntStream.range(0, actual.size()).anyMatch(i -> Double.isNaN(actual.get(i)));
        if (reference == null) {
            return;
        }
        compared = true;
        if (reference.size() != actual.size()) {
            deviation = Double.NaN;
            return;
        }
        for (int i = 0, size = reference.size(); i < size; i++) {
            double expected = reference.get(i);
            // A masked score is minus infinity on both sides, which is no difference.
            double magnitude = Double.isFinite(expected) ? Math.abs(expected) : 0;
            double error = actual.get(i) == expected ? 0 : Math.abs(actual.get(i) - expected);
            scale = Math.max(scale, magnitude);
            deviation = Math.max(deviation, error);
            signal += magnitude * magnitude;
            noise += error * error;
        }
    }
}
