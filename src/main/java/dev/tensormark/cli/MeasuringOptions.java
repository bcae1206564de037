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
            description = "The most time for each case; 5m by default. The first pair of forks always finishes.")
    @Nullable
    Duration maxTime;

    @Option(
            names = "--warmup",
            converter = Converters.DurationOrZero.class,
            paramLabel = "TIME",
            description =
                    "The warm-up of each fork; 0s times the first call. By default the declared warm-up, and more until the scores level off.")
    @Nullable
    Duration warmUp;

    @Option(
            names = "--total-time",
            paramLabel = "TIME",
            description =
                    "The most time for all cases together, after the builds, or for each shard. If all do not fit, those that depend most on the change are timed.")
    @Nullable
    Duration totalTime;

    @Option(
            names = "--only-changed",
            description = "Leave out the cases that run no code and read no file that changed.")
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
