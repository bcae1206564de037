package dev.tensormark.gate.ab;

import dev.tensormark.gate.Criteria;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.result.CaseVerdict.Estimate;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one or two short pairs showed.
 *
 * @param estimate of the latest, since the first decided whether there would be another
 * @param suspicion how many times its threshold the worst figure's growth was, on average
 * @param pairs none if a glance can tell nothing of the case
 */
record Glance(Estimate estimate, double suspicion, List<String> remarks, List<ForkPair> pairs) {
    /** Nothing if the base side took too long. A side that fails is as suspect as can be. */
    static Optional<Glance> at(CaseTask task, PairedSides sides, List<ForkPair> earlier) throws IOException {
        try {
            Criteria criteria = task.criteria();
            ForkPair pair = sides.glance(
                    task, criteria.judgesTails(), earlier, task.limits().timedInAGlance());
            List<ForkPair> pairs =
                    Stream.concat(earlier.stream(), Stream.of(pair)).toList();
            return Optional.of(new Glance(
                    Estimate.ofCosts(
                            pair.base().cost(""),
                            pair.next().cost(""),
                            pair.base().unit()),
                    pairs.stream()
                            .mapToDouble(seen -> worstGrowth(seen, criteria))
                            .average()
                            .orElseThrow(),
                    PairEvidence.remarks(List.of(pair), criteria, metric -> true),
                    pairs));
        } catch (SideFailure failure) {
            if (!failure.isOutOfTime()) {
                return Optional.of(
                        new Glance(Estimate.NONE, Double.POSITIVE_INFINITY, List.of(failure.reason()), List.of()));
            }
            // The new side may hang or crawl, or both may be slow to start.
            return Optional.of(blind(task, "Its glance ran out of time on the new side."))
                    .filter(glance -> !failure.isOfTheBase());
        }
    }

    /** For a case of which a glance can tell nothing. It ranks as a doubling. */
    static Glance blind(CaseTask task, String why) {
        return new Glance(Estimate.NONE, growth(2, task.criteria().threshold()), List.of(why), List.of());
    }

    private static double worstGrowth(ForkPair pair, Criteria criteria) {
        return Stream.of(false, true)
                .flatMap(sampled -> Figure.allIn(pair, criteria, sampled).stream())
                .mapToDouble(figure -> growth(figure.cost(pair.next()) / figure.cost(pair.base()), figure.threshold()))
                .max()
                .orElseThrow();
    }

    private static double growth(double ratio, double threshold) {
        return Math.log(ratio) / Math.log1p(Math.max(0.01, threshold));
    }
}
