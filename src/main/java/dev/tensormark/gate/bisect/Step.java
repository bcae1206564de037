package dev.tensormark.gate.bisect;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.project.Commit;
import dev.tensormark.result.CaseVerdict;
import org.jspecify.annotations.Nullable;

/**
 * One comparison of a commit with an earlier one.
 *
 * @param verdict null if the commit was stepped over
 * @param problem why it was, or {@link #BROKE}
 */
public record Step(
        Purpose purpose,
        Commit against,
        Commit commit,
        @Nullable CaseVerdict verdict,
        @Nullable String problem) {
    static final String BROKE = "The case fails on this commit, and works on the earlier one.";

    public enum Purpose {
        ENDS,
        SEARCH,
        CONFIRMATION
    }

    /** The commit's cost over the earlier one's, or NaN. */
    public double ratio() {
        return verdict == null
                ? Double.NaN
                : requireNonNullElse(verdict.estimate().ratio(), Double.NaN);
    }

    public boolean isABreak() {
        return BROKE.equals(problem);
    }

    boolean shows(CaseVerdict.Verdict wanted) {
        return verdict != null && verdict.verdict() == wanted;
    }
}
