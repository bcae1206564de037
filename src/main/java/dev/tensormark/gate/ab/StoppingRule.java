package dev.tensormark.gate.ab;

import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Takes a case's pairs one by one, and says whether another is needed and how long it must warm up. It depends on nothing but
 * its conditions and those pairs, so a recording can stand in for the forks.
 */
final class StoppingRule {
    private final Conditions conditions;
    private final TimeLimits limits;
    private final List<ForkPair> pairs = new ArrayList<>();
    private List<SequentialTest> tests = List.of();
    private Duration warmUp;
    private Duration spent = Duration.ZERO;
    private int dropped;
    private boolean over;

    StoppingRule(Conditions conditions) {
        this.conditions = conditions;
        limits = conditions.limits();
        warmUp = conditions.firstWarmUp();
    }

    /** Adds a pair. If {@code noMore} is set, the tests take their last look whatever time is left. */
    void add(ForkPair pair, boolean noMore) {
        pairs.add(pair);
        spent = spent.plus(pair.took());
        if (pairs.size() == 1) {
            start(pair);
        }
        tests.forEach(test -> test.add(pair));
        int pairsLeft = limits.pairsLeft(spent, nextPair());
        boolean last = pairsLeft == 0 || !WarmUpCheck.canGiveAVerdict(pair) || isWorthGivingUp(pairsLeft);
        if (!last) {
            tests.forEach(SequentialTest::lookEarly);
        }
        over = last || noMore || tests.stream().allMatch(SequentialTest::isDecided);
        if (over) {
            tests.forEach(SequentialTest::lookLast);
        }
        if (!noMore && limits.warmUp() == null && pair.wasWarm()) {
            startAgainIfCold();
        }
    }

    boolean isOver() {
        return over;
    }

    /** The least warm-up for the next pair. */
    Duration warmUp() {
        return warmUp;
    }

    /** The pairs that count. */
    List<ForkPair> pairs() {
        return List.copyOf(pairs);
    }

    /** How many earlier pairs proved not to be warm. */
    int dropped() {
        return dropped;
    }

    List<SequentialTest> tests() {
        return tests;
    }

    /** How long one more pair would take. It does not repeat the first pair's longer warm-up. */
    Duration nextPair() {
        ForkPair latest = pairs.get(pairs.size() - 1);
        return latest.took().minus(pairs.size() == 1 ? latest.warmUp().minus(warmUp) : Duration.ZERO);
    }

    /** The first pair shows which figures the case has, and how much of the declared warm-up later pairs need. */
    private void start(ForkPair first) {
        tests = Figure.allIn(first, conditions.criteria(), conditions.samples()).stream()
                .map(figure -> new SequentialTest(figure, conditions.criteria().risk()))
                .toList();
        if (dropped == 0) {
            warmUp = ObjectUtils.min(
                    warmUp, first.warmUpNeeded(conditions.criteria().threshold()));
        }
    }

    /** A case that looks slower keeps its time. Any other gives way to cases that wait, or ends once it cannot be cleared. */
    private boolean isWorthGivingUp(int pairsLeft) {
        return tests.stream().noneMatch(SequentialTest::isSuspect)
                && (limits.hasHadItsShare(spent, pairs.size())
                        || tests.stream().allMatch(test -> test.isDecided() || test.cannotBeCleared(pairsLeft)));
    }

    /** Drops the pairs if they show that their warm-up was too short, and there is time to measure with a longer one. */
    private void startAgainIfCold() {
        WarmUpCheck check = new WarmUpCheck(pairs, conditions);
        boolean moving = check.scoresMove();
        Duration longer = moving
                ? check.longestWarmUp().multipliedBy(Tuning.WARM_UP_GROWTH)
                : pairs.get(0).warmUp();
        // Twice the fewest pairs leaves room for noise, and for forks that cannot warm up at the same time.
        if ((moving || (over && check.firstPairDisagrees()))
                && limits.pairsLeft(spent, longer.plus(Tuning.SHORTEST_TIMING.multipliedBy(2)))
                        >= 2 * Tuning.FEWEST_PAIRS) {
            dropped += pairs.size();
            pairs.clear();
            warmUp = longer;
            over = false;
        }
    }
}
