package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * What was measured of one figure: a benchmark's score, that of a member of its group, or an extra metric.
 *
 * @param notes what else a reader should know. No outcome depends on them.
 * @param pairs what each pair of forks found, if the sides ran in lockstep
 */
public record Finding(
        CaseId id,
        CaseReason reason,
        Estimate estimate,
        double threshold,
        List<String> notes,
        List<CaseVerdict.Pair> pairs) {
    /** A figure is cleared only if its interval lies within the threshold, whatever reason the caller gave. */
    public Finding {
        Double high = estimate.high();
        if ((reason == CaseReason.Plain.NOT_SLOWER || reason == CaseReason.Plain.FASTER)
                && !(high != null && high <= 1 + threshold)) {
            reason = CaseReason.Plain.NO_INTERVAL;
        }
    }

    public static Finding of(CaseId id, CaseReason reason, Estimate estimate, double threshold) {
        return new Finding(id, reason, estimate, threshold, List.of(), List.of());
    }

    /** A finding with no numbers. */
    public static Finding blank(CaseId id, CaseReason reason, double threshold) {
        return of(id, reason, Estimate.NONE, threshold);
    }

    /** The verdict before any acceptance is applied. */
    public Verdict verdict() {
        return reason.verdict();
    }

    public Finding because(CaseReason other) {
        return new Finding(id, other, estimate, threshold, notes, pairs);
    }

    public Finding noting(List<String> more) {
        return new Finding(
                id,
                reason,
                estimate,
                threshold,
                Stream.concat(notes.stream(), more.stream()).toList(),
                pairs);
    }
}
