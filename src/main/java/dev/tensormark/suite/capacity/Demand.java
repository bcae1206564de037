package dev.tensormark.suite.capacity;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Cameras;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;

/**
 * What every camera asks of one model.
 *
 * @param queue whether a window may still be waiting when the next arrives
 * @param params the model, and the values to search among
 */
public record Demand(Duration budget, Duration period, boolean queue, Map<String, List<String>> params) {
    private static final Duration LONGEST_PERIOD = Duration.ofHours(1);

    public static Duration period(String name, String text) {
        Duration period = Quantities.exactDuration(name, text);
        if (period.compareTo(LONGEST_PERIOD) > 0) {
            throw new BadInputException(name + " can be at most 1h.");
        }
        return period;
    }

    /** Without a queue, one period's windows must be done before the next arrive, however generous the budget. */
    public Duration deadline() {
        return queue ? budget : ObjectUtils.min(budget, period);
    }

    public boolean isScored() {
        return params.getOrDefault("score", List.of()).stream()
                .anyMatch(score -> !Values.fold(score).equals(Values.AUTO));
    }

    public boolean takesTexts() {
        return takesTexts(params);
    }

    static boolean takesTexts(Map<String, List<String>> params) {
        return params.getOrDefault("inputs", List.of()).stream().anyMatch(Cameras::takesTexts);
    }

    public Demand queued() {
        return new Demand(budget, period, true, params);
    }

    /** The time for the calls of windows that arrive together. A queue adds none, since it must not grow. */
    double limitSeconds() {
        return ObjectUtils.min(budget, period).toNanos() / 1e9;
    }
}
