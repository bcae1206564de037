package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Values;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Metric;
import dev.tensormark.stats.Change;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What led to the verdict on one figure. A reason that names no verdict leaves the figure not checked. */
public sealed interface CaseReason extends Reason {
    default Verdict verdict() {
        return Verdict.INCONCLUSIVE;
    }

    /** Whether the figure is sound and only too unsure, so that an acceptance may settle it. */
    default boolean canBeAccepted() {
        return false;
    }

    /** As stored with a verdict. */
    default String code() {
        String name = this instanceof Plain plain
                ? plain.name()
                : getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "_");
        return Values.fold(name).replace('_', '-');
    }

    /** What an interval shows, or the other reason if it shows nothing. */
    static CaseReason of(Change change, Supplier<CaseReason> otherwise) {
        return switch (change) {
            case REGRESSED -> Plain.SLOWER;
            case IMPROVED -> Plain.FASTER;
            case UNCHANGED -> Plain.NOT_SLOWER;
            case INCONCLUSIVE -> otherwise.get();
        };
    }

    /** The reasons that carry no values. */
    enum Plain implements CaseReason {
        SLOWER,
        FASTER,
        NOT_SLOWER,
        SAME_MODEL_FILES,
        ONLY_ON_THE_NEW_SIDE,
        NOT_IN_THE_BASELINE,
        ONLY_IN_THE_BASE,
        NOT_IN_THE_RESULTS,
        NEW_RUN_UNFINISHED,
        SCORE_NOT_FINITE,
        NO_INTERVAL,
        NO_EXACT_SCORE,
        NO_RAW_DATA,
        ONE_FORK,
        RUNS_DIFFER,
        MAY_BE_DRIFT,
        TOO_NEAR_THE_THRESHOLD,
        OUT_OF_TOTAL_TIME,
        BENCHMARK_REWRITTEN,
        NOT_REACHED,
        BATCH_SIZES_DIFFER,
        CONTRADICTS_RAW_DATA,
        BASE_RUN_UNFINISHED,
        BASE_LACKS_SHARDS,
        METRIC_NOT_RECORDED,
        BUSY_BETWEEN_TURNS;

        @Override
        public Verdict verdict() {
            return switch (this) {
                case SLOWER -> Verdict.REGRESSED;
                case FASTER -> Verdict.IMPROVED;
                case NOT_SLOWER, SAME_MODEL_FILES -> Verdict.UNCHANGED;
                case ONLY_ON_THE_NEW_SIDE, NOT_IN_THE_BASELINE -> Verdict.ADDED;
                case ONLY_IN_THE_BASE, NOT_IN_THE_RESULTS, NEW_RUN_UNFINISHED, SCORE_NOT_FINITE -> Verdict.MISSING;
                default -> Verdict.INCONCLUSIVE;
            };
        }

        @Override
        public boolean canBeAccepted() {
            return switch (this) {
                case NO_RAW_DATA,
                        ONE_FORK,
                        RUNS_DIFFER,
                        MAY_BE_DRIFT,
                        TOO_NEAR_THE_THRESHOLD,
                        OUT_OF_TOTAL_TIME,
                        BENCHMARK_REWRITTEN -> true;
                default -> false;
            };
        }
    }

    /** Whether a missing case is gone, and not known to fail. */
    static boolean isARemoval(@Nullable String code) {
        return Plain.ONLY_IN_THE_BASE.code().equals(code)
                || Plain.NOT_IN_THE_RESULTS.code().equals(code);
    }

    /** Whether a model is broken, or no longer fits its callers. No acceptance covers that. */
    static boolean isABrokenModel(@Nullable String code) {
        return OfAnOutput.BROKEN.equals(code) || new PortsChanged("", "").code().equals(code);
    }

    /** A score of zero or a rough one gives no ratio, but these two are far apart. */
    record ManyTimesWorse(Metric base, Metric next) implements CaseReason {
        @Override
        public Verdict verdict() {
            return Verdict.REGRESSED;
        }
    }

    record NewSideFailed(String failure) implements CaseReason {
        @Override
        public Verdict verdict() {
            return Verdict.MISSING;
        }
    }

    record NewSideUnavailable(String why) implements CaseReason {
        @Override
        public Verdict verdict() {
            return Verdict.MISSING;
        }
    }

    /** The case fails on the base even in a plain fork, and works on the new side. */
    record Repaired(String failure) implements CaseReason {
        @Override
        public Verdict verdict() {
            return Verdict.ADDED;
        }
    }

    /**
     * The base gave no figure, and that may not be its own fault.
     *
     * @param absent what its checkout lacks
     */
    record BaseNotMeasured(Doubt doubt, String failure, Set<String> absent) implements CaseReason {
        public enum Doubt {
            UNAVAILABLE,
            CUT_OFF,
            WORKS_ALONE,
            WORKS_WITHOUT_OPTIONS,
            WORKS_WITHOUT_USERS_FILES,
            CHECKOUT_NOT_WHOLE,
            NO_CHANGE_EXPLAINS_IT
        }
    }

    /** The benchmark was edited, and its old version throws on the new code. */
    record OldBenchmarkFails(String failure) implements CaseReason {}

    /** {@code forksToSettle} is for each side, and empty if no number would do. */
    record ForksDiffer(OptionalInt forksToSettle) implements CaseReason {
        @Override
        public boolean canBeAccepted() {
            return true;
        }
    }

    record PairsDiffer(int pairsToSettle, Duration timeToSettle) implements CaseReason {
        @Override
        public boolean canBeAccepted() {
            return true;
        }
    }

    /** For a percentile. {@code timeToSettle} is null for stored results. */
    record TooFewSamples(int needed, @Nullable Duration timeToSettle) implements CaseReason {}

    /**
     * It was timed before it was warm.
     *
     * @param served the warm-up that it had
     * @param advised the time for the case, or the warm-up, that should be enough
     */
    record NotWarm(Sign sign, Duration served, Duration advised) implements CaseReason {
        public enum Sign {
            DECLARED_WARM_UP_CUT,
            NEVER_LEVELLED,
            MOVED_WHILE_TIMED,
            FIRST_PAIR_DISAGREES
        }
    }

    record IterationsCut(Duration declared, Duration served, Duration timeToSettle) implements CaseReason {}

    record SharedFileChanged(Path file) implements CaseReason {}

    /** One output of two models. A comparison clears it, where a time needs an interval. */
    record OfAnOutput(OutputReason output) implements CaseReason {
        public static final String NOT_CHECKED = "output-not-checked";
        private static final String BROKEN = "output-broken";

        @Override
        public Verdict verdict() {
            return output.ruling().isCleared()
                    ? Verdict.UNCHANGED
                    : output.ruling().isFailed() ? Verdict.REGRESSED : Verdict.INCONCLUSIVE;
        }

        @Override
        public String code() {
            return switch (verdict()) {
                case UNCHANGED -> "output-agrees";
                case REGRESSED ->
                    requireNonNull(output.ruling().output().compared()).isBroken() ? BROKEN : "output-differs";
                default -> NOT_CHECKED;
            };
        }
    }

    /** A model's inputs or outputs have other names, types or shapes. */
    record PortsChanged(String base, String next) implements CaseReason {
        @Override
        public Verdict verdict() {
            return Verdict.REGRESSED;
        }
    }

    /** An acceptance applies to the figure. This is shown after the figure's own reason. */
    record UnderAcceptance(Acceptance acceptance, Ruling ruling) implements CaseReason {
        public enum Ruling {
            ACCEPTED,
            PAST_ITS_LIMIT,
            LIMIT_NOT_PROVEN,
            LIMIT_ON_A_REMOVAL,
            NOT_A_SLOWDOWN
        }

        @Override
        public Verdict verdict() {
            return ruling == Ruling.ACCEPTED ? Verdict.ACCEPTED : Verdict.INCONCLUSIVE;
        }
    }
}
