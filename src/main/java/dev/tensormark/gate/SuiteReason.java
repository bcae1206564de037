package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;

/** Something that was asked of a whole command, and was not checked or failed. */
public sealed interface SuiteReason extends Reason {
    default Outcome outcome() {
        return Outcome.NotChecked.SUSPECT;
    }

    enum Plain implements SuiteReason {
        SAME_RESULTS,
        BASE_WAS_BUSY,
        MATCHED_BY_ORDER,
        NOTHING_MEASURED
    }

    /** Two sides that differ in an aspect other than their code, with its values on each. */
    record SidesDiffer(String aspect, Set<String> base, Set<String> next) implements SuiteReason {}

    /** The total time left so many cases undecided that a pass needs. With the time given here it is expected to suffice. */
    record OutOfTotalTime(int cases, Duration needed) implements SuiteReason {}

    /** So many cases could not be traced, such as this one. It is a warning, since they are timed. */
    record Untraced(int cases, String label, String why) implements SuiteReason {}

    /** Source files with benchmarks that the build of the new side does not list. */
    record NotBuilt(int files, String first) implements SuiteReason {}

    record ResultsNotRead(Path example) implements SuiteReason {}

    record RuleCoversNoCase(GateRule rule) implements SuiteReason {}

    record NoCaseHasMetric(ExtraMetric metric) implements SuiteReason {}

    record BudgetsUnderAb(GateRule rule, Set<String> budgets) implements SuiteReason {}

    record OverheadNeedsARun(GateRule rule) implements SuiteReason {}

    record PacedRunTooShort(Duration least) implements SuiteReason {}

    /** A model can be close at a reduced precision on noise, and far off on real data. */
    record CheckedOnGeneratedInput(String inputs) implements SuiteReason {}

    record Unavailable(String label, String why, boolean onOneSide) implements SuiteReason {
        /**
         * Whether the user asked for a case that cannot run. A built-in profile only suggests its cases, unless the user named a
         * value with which none can run.
         *
         * @param given the names of the parameters whose values the user gave
         */
        public static boolean wasAskedFor(
                CaseId id, boolean builtIn, Collection<String> given, Collection<CaseId> available) {
            return !builtIn
                    || given.stream()
                            .filter(id.params()::containsKey)
                            .anyMatch(name -> available.stream()
                                    .noneMatch(other -> Objects.equals(
                                            other.params().get(name),
                                            id.params().get(name))));
        }
    }

    /** {@code --require} names an engine or a device on which this case cannot run. */
    record RequiredUnavailable(String name, String label, String why) implements SuiteReason {
        @Override
        public Outcome outcome() {
            return Outcome.Decided.FAILED;
        }
    }

    record CasesFailed(int failed, int all) implements SuiteReason {
        @Override
        public Outcome outcome() {
            return Outcome.Decided.FAILED;
        }
    }
}
