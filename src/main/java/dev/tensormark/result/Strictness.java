package dev.tensormark.result;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** How much may be left unchecked in a gate that passes. */
public enum Strictness {
    /** Nothing. This is the default of every command. */
    STRICT(Set.of()),
    /** An inconclusive case that looks no slower than its threshold. */
    SUSPECTS_ONLY(Set.of(Outcome.NotChecked.LOOKS_NO_SLOWER)),
    /** All but a budget that its case's results cannot check. */
    ALLOW_UNDECIDED(Set.of(Outcome.NotChecked.LOOKS_NO_SLOWER, Outcome.NotChecked.SUSPECT));

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Outcome> waived;

    Strictness(Set<Outcome> waived) {
        this.waived = waived;
    }

    public boolean passes(Outcome outcome) {
        return outcome == Outcome.Decided.CLEARED || waived.contains(outcome);
    }

    /** Whether the case keeps the gate from passing without having failed. */
    public boolean holdsBack(CaseVerdict one) {
        return !one.fails() && !passes(one.outcome());
    }

    /** Of the sentences on what was not checked, those that keep the gate from passing. */
    public List<String> binding(Unchecked unchecked) {
        return passes(Outcome.NotChecked.SUSPECT) ? unchecked.budgets() : unchecked.all();
    }

    /** The outcome of a whole command. With no outcome at all, nothing was checked. */
    public Outcome conclude(Collection<Outcome> outcomes) {
        if (outcomes.contains(Outcome.Decided.FAILED)) {
            return Outcome.Decided.FAILED;
        }
        return (outcomes.isEmpty() ? Stream.<Outcome>of(Outcome.NotChecked.SUSPECT) : outcomes.stream())
                .filter(outcome -> !passes(outcome))
                .findFirst()
                .orElse(Outcome.Decided.CLEARED);
    }

    public boolean isUndecided(Verdicts verdicts) {
        return conclude(verdicts.outcomes()) instanceof Outcome.NotChecked;
    }
}
