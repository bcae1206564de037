package dev.tensormark.result;

import java.util.List;

/** What keeps a gate from passing when nothing failed. */
public enum Strictness {
    /** Any inconclusive case, too. */
    STRICT,
    /** What looks slower than its threshold, has no figure, never got warm, or was asked for and not checked. */
    USUAL,
    /** Only a budget that its case's results cannot check, which would never guard anything. */
    ALLOW_UNDECIDED;

    public boolean holdsBack(CaseVerdict one) {
        Double ratio = one.estimate().ratio();
        return one.verdict() == CaseVerdict.Verdict.INCONCLUSIVE
                && (this == STRICT || (this == USUAL && (ratio == null || ratio > 1 + one.threshold() || one.cold())));
    }

    /** Of the sentences on what was not checked, those that keep the gate from passing. */
    public List<String> binding(Unchecked unchecked) {
        return this == ALLOW_UNDECIDED ? unchecked.budgets() : unchecked.all();
    }

    public boolean isUndecided(Verdicts verdicts) {
        return !verdicts.fail()
                && (verdicts.cases().stream().anyMatch(this::holdsBack)
                        || !binding(verdicts.unchecked()).isEmpty());
    }
}
