package dev.tensormark.suite.capacity;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of {@link Capacity}.
 *
 * @param fromFile whether a load file named the models
 * @param tolerance how far an output at reduced precision may be off, as a share of its largest value
 * @param periods the length of the paced run, in periods of the slowest model
 * @param cameras the one number to check, or null to find the most
 */
public record CapacityRequest(
        BoxLoad load,
        boolean fromFile,
        double tolerance,
        int periods,
        @Nullable Integer cameras) {

    Duration length() {
        return load.slowestPeriod().multipliedBy(periods);
    }
}
