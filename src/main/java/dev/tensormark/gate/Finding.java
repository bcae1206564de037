package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.stats.Change;
import java.util.List;
import java.util.stream.Stream;

/**
 * What was measured of one figure: a benchmark's score, that of a member of its group, or an extra metric.
 *
 * @param change what the estimate's interval supports at this threshold
 * @param pairs what each pair of forks found, if the sides ran in lockstep
 */
public record Finding(
        CaseId id,
        Kind kind,
        Change change,
        Estimate estimate,
        double threshold,
        List<String> notes,
        List<CaseVerdict.Pair> pairs) {

    public enum Kind {
        COMPARED,
        /** It was timed before it was warm. */
        COLD,
        NO_BASE_RESULT,
        NO_NEW_RESULT
    }

    public static Finding of(CaseId id, Change change, Estimate estimate, double threshold, List<String> notes) {
        return new Finding(id, Kind.COMPARED, change, estimate, threshold, notes, List.of());
    }

    /** One with no numbers. */
    public static Finding blank(CaseId id, Kind kind, double threshold, String why) {
        return new Finding(id, kind, Change.INCONCLUSIVE, Estimate.NONE, threshold, List.of(why), List.of());
    }

    public Finding noting(List<String> more) {
        return new Finding(
                id,
                kind,
                change,
                estimate,
                threshold,
                Stream.concat(notes.stream(), more.stream()).toList(),
                pairs);
    }
}
