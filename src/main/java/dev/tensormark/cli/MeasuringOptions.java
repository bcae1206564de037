package dev.tensormark.cli;

import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.measure.turns.TimeLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code ab} and {@code bisect} measure, and for how long. */
final class MeasuringOptions {
    @Mixin
    SelectionOptions cases;

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description = "Take the cases and thresholds from a profile.")
    @Nullable
    String profile;

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            description = "For each case. By default it follows the benchmark, up to 5m.")
    @Nullable
    Duration maxTime;

    @Option(
            names = "--warmup",
            converter = Converters.DurationOrZero.class,
            paramLabel = "TIME",
            description = "For each fork; 0s for none. By default, as declared and until it is warm.")
    @Nullable
    Duration warmUp;

    @Option(
            names = "--total-time",
            paramLabel = "TIME",
            description = "For all cases together, after the builds. Each gets a glance, and the suspects the rest.")
    @Nullable
    Duration totalTime;

    @Option(names = "--only-changed", description = "Leave out the cases that reach no class or resource that differs.")
    boolean onlyChanged;

    @Option(
            names = "--explain",
            description = "Profile both sides of a regression, and name the methods or operators that grew.")
    boolean explain;

    AbRequest request(AbRequest.@Nullable Vary vary, GateRules rules, boolean budgets, boolean explainEach) {
        return new AbRequest(
                cases.selection(),
                rules.profile(),
                rules.proposed(),
                vary,
                rules.terms(),
                new TimeLimits(maxTime, warmUp),
                totalTime,
                onlyChanged,
                budgets,
                explainEach,
                cases.steady());
    }
}
