package dev.tensormark.gate.ab;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.CaseReason.NotWarm;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Trends;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** The reasons why a case's pairs may not show what plain JMH would reach. */
record WarmUpCheck(List<ForkPair> pairs, Conditions conditions) {

    /** Why the warm-up was too short for this verdict, if it was. */
    Optional<CaseReason> whyNotWarm(Change change) {
        Optional<ForkPair> cold = pairs.stream().filter(pair -> !pair.wasWarm()).findFirst();
        if (cold.isPresent()
                && !(change == Change.REGRESSED && pairs.stream().allMatch(WarmUpCheck::canGiveAVerdict))) {
            Duration had = cold.get().warmUp();
            Duration owed = conditions.firstWarmUp();
            return Optional.of(new NotWarm(
                    !pairs.get(0).wasWarm() && had.compareTo(owed) < 0
                            ? NotWarm.Sign.DECLARED_WARM_UP_CUT
                            : NotWarm.Sign.NEVER_LEVELLED,
                    had,
                    ObjectUtils.max(had.multipliedBy(2), owed, Duration.ofSeconds(2))
                            .multipliedBy(12)));
        }
        if (cold.isEmpty() && scoresMove()) {
            return Optional.of(new NotWarm(
                    NotWarm.Sign.MOVED_WHILE_TIMED,
                    longestWarmUp(),
                    longestWarmUp().multipliedBy(Tuning.WARM_UP_GROWTH)));
        }
        return firstPairDisagrees()
                ? Optional.of(new NotWarm(NotWarm.Sign.FIRST_PAIR_DISAGREES, longestWarmUp(), longestWarmUp()))
                : Optional.empty();
    }

    /** Why this verdict cannot stand on iterations that had to be cut, if it cannot. */
    Optional<CaseReason> whyTooShort(Change change) {
        return change == Change.REGRESSED
                ? Optional.empty()
                : pairs.stream()
                        .flatMap(ForkPair::results)
                        .flatMap(fork -> Stream.ofNullable(fork.log().cutIteration()))
                        .findFirst()
                        .map(declared -> new CaseReason.IterationsCut(
                                declared, conditions.limits().longestIteration(), declared.multipliedBy(20)));
    }

    /** A pair must be warm, except that a new side which keeps getting slower beside a warm base can still regress. */
    static boolean canGiveAVerdict(ForkPair pair) {
        return pair.wasWarm()
                || (pair.log().base().warm() && pair.next().warmUp().growth() > Tuning.MOVING_COST);
    }

    /** Whether a cost or the ratio moves the same way during the timing of pair after pair. */
    boolean scoresMove() {
        if (conditions.timesAColdJvm()) {
            return false;
        }
        double ofRatio = Math.abs(provenStep(ForkPair::logRatios));
        double halfSeconds = pairs.get(pairs.size() - 1).base().seconds() / 2;
        return ofRatio > Math.min(conditions.criteria().threshold() / 2, Tuning.MOVING_RATIO * halfSeconds)
                || Math.abs(provenStep(pair -> pair.base().logCosts())) > Tuning.MOVING_COST
                || Math.abs(provenStep(pair -> pair.next().logCosts())) > Tuning.MOVING_COST;
    }

    /** Noise can hide a late change in the first pair's warm-up, which then shows in its ratio alone. */
    boolean firstPairDisagrees() {
        double[] ratios =
                pairs.stream().mapToDouble(pair -> Math.log(pair.ratio())).toArray();
        return Trends.firstStandsApart(ratios, Math.log1p(conditions.criteria().threshold()))
                && pairs.get(1).warmUp().multipliedBy(2).compareTo(pairs.get(0).warmUp()) < 0;
    }

    Duration longestWarmUp() {
        return pairs.stream().map(ForkPair::warmUp).reduce(Duration.ZERO, ObjectUtils::max);
    }

    /** What a reader should know even of a verdict that stands. */
    List<String> notes(Change change) {
        List<String> notes = new ArrayList<>();
        boolean shots = conditions.singleShots();
        if (!shots
                && conditions.limits().warmUp() == null
                && pairs.get(0).wasWarm()
                && conditions.declaredWarmUp().compareTo(longestWarmUp()) > 0) {
            notes.add(
                    "It declares " + Quantities.format(conditions.declaredWarmUp()) + " of warm-up, of which ab serves "
                            + Quantities.format(Tuning.LONGEST_DECLARED_WARM_UP) + ". Give --warmup for more.");
        }
        if (!shots
                && change != Change.REGRESSED
                && change != Change.INCONCLUSIVE
                && pairs.stream().anyMatch(pair -> pair.next().calls() < Tuning.CALLS_FOR_RARE_COSTS)) {
            notes.add("A fork made fewer than 1,000 calls, so a cost as rare as that may have gone unseen.");
        }

        return notes;
    }

    private double provenStep(Function<ForkPair, double[]> values) {
        return Trends.provenStep(
                pairs.stream().map(values).mapToDouble(Trends::step).toArray());
    }
}
