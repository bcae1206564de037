package dev.tensormark.capacity;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of {@link Capacity}.
 *
 * @param params {@code NAME=V1,V2} each: the model, and the values to search among
 * @param tolerance how far an output at reduced precision may be off, as a share of its largest value
 * @param periods the length of the paced run
 * @param cameras the one number to check, or null to find the most
 */
@API(status = INTERNAL)
public record CapacityRequest(
        Duration budget,
        Duration period,
        List<String> params,
        double tolerance,
        int periods,
        @Nullable Integer cameras) {
    public CapacityRequest {
        params = List.copyOf(params);
    }

    /** However generous the budget, one period's windows must be done before the next arrive. */
    double limitSeconds() {
        return Math.min(budget.toMillis(), period.toMillis()) / 1e3;
    }
}
