package dev.tensormark.suite.capacity;

import dev.tensormark.common.facts.AccuracyLimit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of {@link Capacity}.
 *
 * @param fromFile whether a load file named the models
 * @param accuracy how far an output at reduced precision may be off, as the user gave it
 * @param periods the length of the paced run, in periods of the slowest model
 * @param cameras the one number to check, or null to find the most
 */
public record CapacityRequest(
        BoxLoad load,
        boolean fromFile,
        AccuracyLimit accuracy,
        int periods,
        @Nullable Integer cameras) {

    private static final double USUAL_TOLERANCE = 0.01;

    AccuracyLimit accuracyFor(Demand model) {
        return accuracy.forACase(model.isScored(), USUAL_TOLERANCE);
    }

    public Duration length() {
        return load.slowestPeriod().multipliedBy(periods);
    }
}
