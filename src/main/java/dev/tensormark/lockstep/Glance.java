package dev.tensormark.lockstep;

import dev.tensormark.result.CaseVerdict.Estimate;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What one short pair showed: the scores, and how many times its threshold the worst figure's growth was. */
record Glance(Estimate estimate, double suspicion, List<String> remarks) {
    /** Nothing if the base side took too long. A side that fails is as suspect as can be. */
    static Optional<Glance> at(Matchup.Task task, Matchup sides) throws IOException {
        LockstepCase brief = sides.start(task);
        try {
            Pair pair =
                    sides.hosts.attempt(task.deadline(), (base, next) -> brief.glance(base, next, task.judgesTails()));
            Player.Score first = pair.base().scores().get(0);
            double suspicion = DoubleStream.concat(
                            Stream.concat(Stream.of(""), first.members().keySet().stream())
                                    .mapToDouble(member -> growth(
                                            pair.next().cost(member)
                                                    / pair.base().cost(member),
                                            task.threshold())),
                            task.aspects().entrySet().stream()
                                    .filter(one -> pair.has(one.getKey()))
                                    .mapToDouble(one -> growth(
                                            pair.next().value(one.getKey()).orElseThrow()
                                                    / pair.base()
                                                            .value(one.getKey())
                                                            .orElseThrow(),
                                            one.getValue())))
                    .max()
                    .orElseThrow();
            return Optional.of(new Glance(
                    Estimate.ofCosts(pair.base().cost(""), pair.next().cost(""), first.unit()),
                    suspicion,
                    brief.remarks(aspect -> true)));
        } catch (SideFailure failure) {
            if (!failure.isOutOfTime()) {
                return Optional.of(new Glance(Estimate.NONE, Double.POSITIVE_INFINITY, List.of(failure.reason())));
            }
            // The new side may hang or crawl, or both may be slow to start.
            return Optional.of(blind(task, "Its glance ran out of time on the new side."))
                    .filter(glance -> !failure.isOfTheBase());
        }
    }

    /** For a case of which a glance can tell nothing. It ranks as a doubling. */
    static Glance blind(Matchup.Task task, String why) {
        return new Glance(Estimate.NONE, growth(2, task.threshold()), List.of(why));
    }

    private static double growth(double ratio, double threshold) {
        return Math.log(ratio) / Math.log1p(Math.max(0.01, threshold));
    }
}
