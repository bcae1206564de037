package dev.tensormark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.measure.turns.TimeLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code ab} and {@code bisect} measure, and for how long. */
final class MeasuringOptions {
    static final String FOR_A_PULL_REQUEST = "--for-a-pull-request";

    private static final Duration TIME_FOR_A_PULL_REQUEST = Duration.ofMinutes(10);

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
            description =
                    "For all cases together, after the builds. If that is too short for all, it goes to those in which the change weighs most.")
    @Nullable
    Duration totalTime;

    @Option(
            names = "--only-changed",
            description = "Trace the cases, and leave out those that run nothing that changed.")
    @Nullable
    Boolean onlyChanged;

    /** For the Action, whose defaults must yield to the repository's settings as well as to flags. */
    @Option(names = FOR_A_PULL_REQUEST, hidden = true)
    boolean forAPullRequest;

    @Option(
            names = "--explain",
            description = "Profile both sides of a regression, and name the methods or operators that grew.")
    boolean explain;

    AbRequest request(AbRequest.@Nullable Vary vary, GateRules rules, boolean budgets, boolean explainEach) {
        boolean selects = requireNonNullElse(onlyChanged, forAPullRequest);
        return new AbRequest(
                cases.selection(),
                rules.profile(),
                rules.proposed(),
                vary,
                rules.terms(),
                new TimeLimits(maxTime, warmUp),
                totalTime == null && forAPullRequest && selects ? TIME_FOR_A_PULL_REQUEST : totalTime,
                selects,
                budgets,
                explainEach,
                cases.steady());
    }
}
