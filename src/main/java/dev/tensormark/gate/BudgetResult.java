package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Outcome;
import org.jspecify.annotations.Nullable;

/** What became of one budget of one case. */
public sealed interface BudgetResult extends Reason {
    CaseId id();

    Outcome outcome();

    /** False for a built-in profile's overhead that is not settled. It is our own target, which the user did not ask to have checked. */
    default boolean isBinding() {
        return true;
    }

    /**
     * A figure held against its limit. {@code budget} is one of the names in {@link GateRule}.
     */
    record Compared(CaseId id, String budget, double value, double limit) implements BudgetResult {

        @Override
        public Outcome outcome() {
            // A value equal to its ceiling can differ from it in the last bit after a change of unit.
            return value <= limit * (1 + 1e-12) ? Outcome.Decided.CLEARED : Outcome.Decided.FAILED;
        }
    }

    /** One output of a model, under all that one rule says of accuracy. */
    record OfAnOutput(CaseId id, OutputReason output) implements BudgetResult {
        @Override
        public Outcome outcome() {
            return output.outcome();
        }
    }

    /** The case was measured, but its results lack what the budget needs. */
    record Uncheckable(CaseId id, String budget, Lack lack) implements BudgetResult {
        public enum Lack {
            PEAK_MEMORY,
            DEADLINES,
            ALLOCATION,
            SINGLE_CALLS,
            CAMERAS,
            SCORE,
            REFERENCE,
            ORIGINAL_MODEL,
            EXACT_FIGURE,
            THREADS,
            AGREEING_RAW_DATA
        }

        @Override
        public Outcome outcome() {
            return Outcome.NotChecked.UNCHECKABLE;
        }
    }

    record TooFewSamples(CaseId id, String budget, int needed, long samples) implements BudgetResult {
        @Override
        public Outcome outcome() {
            return Outcome.NotChecked.UNCHECKABLE;
        }
    }

    record CaseNotMeasured(CaseId id, String budget, CaseRecord.Status status) implements BudgetResult {
        @Override
        public Outcome outcome() {
            return Outcome.NotChecked.SUSPECT;
        }
    }

    /**
     * An overhead is near the noise, so only its whole interval clears or breaks the budget.
     *
     * @param found null if the case took no turns with one outside its rule
     * @param against that case's label
     */
    record Overhead(CaseId id, @Nullable Comparison found, String against, double limit, boolean builtIn)
            implements BudgetResult {
        @Override
        public Outcome outcome() {
            if (found != null && found.high() != null && found.high() <= 1 + limit) {
                return Outcome.Decided.CLEARED;
            }
            return found != null && found.low() != null && found.low() > 1 + limit
                    ? Outcome.Decided.FAILED
                    : Outcome.NotChecked.SUSPECT;
        }

        @Override
        public boolean isBinding() {
            return !builtIn || outcome() instanceof Outcome.Decided;
        }
    }

    /** Under {@code ab --vary}, an overhead budget is the case's threshold. */
    record OverheadRegressed(CaseId id) implements BudgetResult {
        @Override
        public Outcome outcome() {
            return Outcome.Decided.FAILED;
        }
    }
}
