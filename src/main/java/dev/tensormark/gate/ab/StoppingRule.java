package dev.tensormark.gate.ab;

import dev.tensormark.gate.Criteria;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.StoredCosts;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Says, from nothing but the pairs so far, whether a case needs another pair and how long that should warm up. */
record StoppingRule(List<ForkSpec> specs, TimeLimits limits, Criteria criteria) {

    /** A correction matters from this size on, or from a tenth of the change that was found if that is more. */
    private static final double SMALL_CORRECTION = 0.01;

    /** By chance, no pair of the corpus had over half of this. Waiting for a second such pair can take a minute. */
    private static final double OBVIOUS_CORRECTION = 0.2;

    /**
     * The pairs that count.
     *
     * @param warmUp that every pair must serve, since earlier pairs proved not to be warm; zero if none did
     * @param lost the time that dropped pairs took
     * @param withoutBatch whether the forks go without {@code -Xbatch}, since it changed the ratio of earlier pairs
     */
    record Progress(List<ForkPair> pairs, Duration warmUp, Duration lost, boolean withoutBatch) {
        static final Progress START = new Progress(List.of(), Duration.ZERO, Duration.ZERO, false);

        Progress and(ForkPair pair) {
            return new Progress(Stream.concat(pairs.stream(), Stream.of(pair)).toList(), warmUp, lost, withoutBatch);
        }

        Duration spentOn(int count) {
            return pairs.stream().limit(count).map(ForkPair::took).reduce(lost, Duration::plus);
        }
    }

    sealed interface Decision {}

    /** Measure one more pair with at least this warm-up, and add it to those that are kept. */
    record GoOn(Progress kept, Duration warmUp) implements Decision {}

    /**
     * No more pairs.
     *
     * @param nextPair what one more would have taken
     * @param skewed whether steadying changed their ratio, with no time left to measure without it
     */
    record Stop(List<ForkPair> pairs, List<SequentialTest> tests, Duration nextPair, boolean skewed)
            implements Decision {}

    Decision after(Progress progress) {
        List<ForkPair> pairs = progress.pairs;
        Duration warmUp = warmUpAfter(progress);
        if (pairs.isEmpty()) {
            return new GoOn(progress, warmUp);
        }
        ForkPair latest = pairs.get(pairs.size() - 1);
        Duration spent = progress.spentOn(pairs.size());
        // The first pair's longer warm-up, on both sides at once, is not paid again.
        Duration nextPair =
                latest.took().minus(pairs.size() == 1 ? latest.warmUp().minus(warmUp) : Duration.ZERO);

        List<SequentialTest> tests = Figure.allIn(
                        pairs.get(0), criteria, specs.get(0).takesSamples())
                .stream()
                .map(figure -> new SequentialTest(figure, criteria.risk()))
                .toList();
        boolean last = false;
        for (int count = 1; count <= pairs.size(); count++) {
            ForkPair pair = pairs.get(count - 1);
            tests.forEach(test -> test.add(pair));
            last = count == pairs.size()
                    && (limits.isSpent(spent, nextPair)
                            || !WarmUpCheck.mayGoOn(pair)
                            || (limits.hasHadItsShare(spent, count)
                                    && tests.stream().noneMatch(SequentialTest::isSuspect)));
            look(tests, progress, count, last);
        }
        boolean over = last || tests.stream().allMatch(SequentialTest::isDecided);

        boolean skewed = isSkewed(pairs, over);
        if (skewed && !limits.isSpent(spent, nextPair)) {
            Progress afresh = new Progress(List.of(), progress.warmUp, spent, true);
            return new GoOn(afresh, warmUpAfter(afresh));
        }
        WarmUpCheck check = new WarmUpCheck(pairs, specs, limits, criteria.threshold());
        boolean moving = check.scoresMove();
        Duration longer =
                moving ? check.longestWarmUp().multipliedBy(4) : pairs.get(0).warmUp();
        if (limits.warmUp() == null
                && latest.wasWarm()
                && (moving || (over && check.wereCutTooShort()))
                && isAffordable(longer, spent)) {
            // What was timed so far was not warm, so it is dropped.
            return new GoOn(new Progress(List.of(), longer, spent, progress.withoutBatch), longer);
        }
        return over ? new Stop(pairs, tests, nextPair, skewed) : new GoOn(progress, warmUp);
    }

    /**
     * Whether the turns that were left out for a compilation hold a cost of one side's own, as when its code is compiled again and
     * again. Plain JMH counts a part of that, and only forks without -Xbatch can tell how much. That is so if leaving them
     * out moved the ratio one way beyond doubt, or if the case would end within its threshold only because of it.
     */
    private boolean isSkewed(List<ForkPair> pairs, boolean over) {
        if (pairs.size() < 2) {
            return Math.abs(pairs.get(0).correction()) > OBVIOUS_CORRECTION;
        }
        Interval correction = Interval.ofAllLogRatios(
                pairs.stream().mapToDouble(ForkPair::correction).toArray());
        double ratio = StoredCosts.geometricMean(pairs.stream()
                .mapToDouble(pair -> pair.next().cost("") / pair.base().cost(""))
                .toArray());
        double small = 1 + Math.max(SMALL_CORRECTION, Math.abs(Math.log(ratio)) / 10);
        double limit = 1 + criteria.threshold();
        return correction.low() > small
                || correction.high() < 1 / small
                || (over && ratio <= limit && ratio * correction.ratio() > limit);
    }

    /** The first pair serves the declared warm-up, and later ones as much of it as the first needed. */
    private Duration warmUpAfter(Progress progress) {
        if (!progress.warmUp.isZero()) {
            return progress.warmUp;
        }
        Duration owed = WarmUpCheck.owed(specs);
        return progress.pairs.isEmpty()
                ? owed
                : ObjectUtils.min(owed, progress.pairs.get(0).warmUpNeeded(criteria.threshold()));
    }

    /** The looks that are due after so many pairs. */
    private void look(List<SequentialTest> tests, Progress progress, int count, boolean last) {
        // An all-clear waits for enough calls to have met a cost that comes at random, once in a thousand.
        boolean enoughCalls = specs.get(0).takesSingleShots()
                || progress.pairs.stream()
                                .limit(count)
                                .mapToLong(pair -> pair.next().calls())
                                .sum()
                        >= 4 * TimeLimits.CALLS_FOR_RARE_COSTS;
        for (SequentialTest test : tests) {
            test.look(costs -> last
                    ? costs.lastFinding()
                    : costs.earlyFinding().filter(finding -> finding.change() == Change.REGRESSED || enoughCalls));
        }
    }

    /** A verdict needs about five pairs, and a second of warm-up takes about one and a half on the clock. */
    private boolean isAffordable(Duration warmUp, Duration spent) {
        return spent.plus(warmUp.plusSeconds(2).multipliedBy(8)).compareTo(limits.limit()) < 0;
    }
}
