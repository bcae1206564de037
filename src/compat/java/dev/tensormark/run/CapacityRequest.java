package dev.tensormark.run;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of {@link Capacity}.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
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

    dev.tensormark.capacity.CapacityRequest moved() {
        return new dev.tensormark.capacity.CapacityRequest(budget, period, params, tolerance, periods, cameras);
    }
}
