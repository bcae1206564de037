package dev.tensormark.gate.ab;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.CaseReason.NotWarm;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;

/** The reasons why a case's pairs may not show what plain JMH would reach. */
record WarmUpCheck(List<ForkPair> pairs, List<ForkSpec> specs, TimeLimits limits, double threshold) {
    /** Of one side's cost while it is timed, as a logarithm. */
    private static final double MOVING = 0.03;

    /** Of the ratio in a second, which a short pair hardly shows and a long run would. */
    private static final double CREEPING = 0.01;

    /** The warm-up that the annotations declare, as far as the first pair serves it. */
    static Duration owed(List<ForkSpec> specs) {
        return ObjectUtils.min(declaredWarmUp(specs), TimeLimits.LONGEST_DECLARED_WARM_UP);
    }

    /** Why its warm-up keeps this verdict from standing, if it does. */
    Optional<CaseReason> whyNotWarm(Change change) {
        Optional<ForkPair> cold = pairs.stream().filter(pair -> !pair.wasWarm()).findFirst();
        if (cold.isPresent() && !(change == Change.REGRESSED && pairs.stream().allMatch(WarmUpCheck::mayGoOn))) {
            Duration had = cold.get().warmUp();
            Duration owed = owed(specs);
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
                    longestWarmUp().multipliedBy(4)));
        }
        return wereCutTooShort()
                ? Optional.of(new NotWarm(NotWarm.Sign.FIRST_PAIR_DISAGREES, longestWarmUp(), longestWarmUp()))
                : Optional.empty();
    }

    /** Why this verdict cannot stand on iterations that had to be cut, if it cannot. */
    Optional<CaseReason> whyTooShort(Change change) {
        return change == Change.REGRESSED
                ? Optional.empty()
                : cutIteration()
                        .map(declared -> new CaseReason.IterationsCut(
                                declared, limits.longestIteration(), declared.multipliedBy(20)));
    }

    /** Whether more pairs can give a verdict. A new side that only gets slower beside a steady base can still regress. */
    static boolean mayGoOn(ForkPair pair) {
        return pair.wasWarm() || (pair.base().warm() && pair.next().warmUp().movement() > MOVING);
    }

    /** Single-shot benchmarks time a JVM that is still warming, so a trend is expected of them. */
    boolean scoresMove() {
        if (specs.get(0).shootsAsDeclared(limits)) {
            return false;
        }
        double ofRatio = Math.abs(provenStep(ForkPair::logRatios));
        double halfSeconds = pairs.get(pairs.size() - 1).base().seconds() / 2;
        return ofRatio > Math.min(threshold / 2, CREEPING * halfSeconds)
                || Math.abs(provenStep(pair -> pair.base().logCosts())) > MOVING
                || Math.abs(provenStep(pair -> pair.next().logCosts())) > MOVING;
    }

    /** Noise can hide a late change in the first pair's warm-up, which then shows in its ratio alone. */
    boolean wereCutTooShort() {
        double[] ratios = pairs.stream()
                .mapToDouble(pair -> Math.log(pair.next().cost("") / pair.base().cost("")))
                .toArray();
        return Trends.firstStandsApart(ratios, Math.log1p(threshold))
                && pairs.get(1).warmUp().multipliedBy(2).compareTo(pairs.get(0).warmUp()) < 0;
    }

    Duration longestWarmUp() {
        return pairs.stream().map(ForkPair::warmUp).reduce(Duration.ZERO, ObjectUtils::max);
    }

    /** What a reader should know even of a verdict that stands. */
    List<String> notes(Change change) {
        List<String> notes = new ArrayList<>();
        boolean shots = specs.get(0).takesSingleShots();
        if (!shots
                && limits.warmUp() == null
                && pairs.get(0).wasWarm()
                && declaredWarmUp(specs).compareTo(longestWarmUp()) > 0) {
            notes.add("It declares " + Quantities.format(declaredWarmUp(specs)) + " of warm-up, of which ab serves "
                    + Quantities.format(TimeLimits.LONGEST_DECLARED_WARM_UP) + ". Give --warmup for more.");
        }
        if (!shots
                && change != Change.REGRESSED
                && change != Change.INCONCLUSIVE
                && pairs.stream().anyMatch(pair -> pair.next().calls() < 1000)) {
            notes.add("A fork made fewer than 1,000 calls, so a cost as rare as that may have gone unseen.");
        }

        return notes;
    }

    private Optional<Duration> cutIteration() {
        boolean wholeTurns = pairs.get(0).base().scores().get(0).seconds()
                        > limits.longestIteration().toSeconds() / 2.0
                && specs.get(0).id().threads() > 1;
        return specs.stream()
                .filter(spec -> spec.spliced() || wholeTurns)
                .map(spec -> spec.declared().iteration())
                .filter(declared -> declared.compareTo(limits.longestIteration()) > 0)
                .findFirst();
    }

    private double provenStep(Function<ForkPair, double[]> values) {
        return Trends.provenStep(
                pairs.stream().map(values).mapToDouble(Trends::step).toArray());
    }

    private static Duration declaredWarmUp(List<ForkSpec> specs) {
        return specs.stream().map(spec -> spec.declared().warmUpTime()).reduce(Duration.ZERO, ObjectUtils::max);
    }
}
