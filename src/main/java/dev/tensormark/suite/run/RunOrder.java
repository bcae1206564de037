package dev.tensormark.suite.run;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.plan.Selection;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks to have measured.
 *
 * @param required engines and devices whose absence is a failure
 * @param compare the parameters in which cases may differ and still take turns; none to follow the profile
 * @param steady whether to add the JVM options that make forks run alike
 * @param time for each case over all its forks, or null to follow the profile
 * @param accuracy a budget for every model
 */
public record RunOrder(
        String profile,
        Selection selection,
        List<String> required,
        List<String> compare,
        boolean steady,
        @Nullable Duration time,
        AccuracyLimit accuracy) {
    public RunOrder {
        required = required.stream().map(Values::fold).distinct().toList();
        compare = List.copyOf(compare);
    }
}
