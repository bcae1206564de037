package dev.tensormark.suite.capacity;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * The models that every camera runs.
 *
 * @param spread whether the cameras' windows arrive evenly over a period, and not all at its start
 */
public record BoxLoad(List<Demand> models, boolean spread) {
    private static final List<String> ARRIVALS = List.of("together", "spread");

    public static boolean isSpread(String name, String text) {
        if (!ARRIVALS.contains(Values.fold(text))) {
            throw new BadInputException(Values.unknown(name, text, ARRIVALS));
        }
        return Values.fold(text).equals(ARRIVALS.get(1));
    }

    String arrivals() {
        return ARRIVALS.get(spread ? 1 : 0);
    }

    public Duration slowestPeriod() {
        return models.stream().map(Demand::period).reduce(Duration.ZERO, ObjectUtils::max);
    }
}
