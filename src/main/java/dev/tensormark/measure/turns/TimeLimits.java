package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.plan.Triage;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * The time that a case has, and how it is divided. A warm-up is counted for one fork, and every other time for both together.
 *
 * @param maxTime for the whole case, or null for the default
 * @param warmUp for each fork, or null to find out what it needs
 * @param share after which a case that does not look slower gives way to the next; null if no case is waiting
 */
public record TimeLimits(
        @Nullable Duration maxTime,
        @Nullable Duration warmUp,
        @Nullable Duration share) {
    /** What a verdict usually takes, besides the declared warm-up and the set-up. These serve for estimates only. */
    private static final int USUAL_PAIRS = 8;

    private static final Duration USUAL_PAIR = Duration.ofSeconds(5);
    private static final Duration USUAL_PAIR_OF_SHOTS = Duration.ofSeconds(2);

    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(20);
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(2);

    public TimeLimits(@Nullable Duration maxTime, @Nullable Duration warmUp) {
        this(maxTime, warmUp, null);
    }

    /**
     * The {@code maxTime} with which a pair can afford the calls for a rare cost, even if percentiles take half of it.
     *
     * @param secondsForTwoCalls one call on each side
     */
    public static Duration limitForRareCosts(double secondsForTwoCalls) {
        return Duration.ofMillis((long) (1e3 * secondsForTwoCalls * Tuning.CALLS_FOR_RARE_COSTS * 20));
    }

    /** With at most so long for a case. */
    public TimeLimits within(Duration time) {
        return time.compareTo(limit()) < 0 ? new TimeLimits(time, warmUp, share) : this;
    }

    /** With a case's part of a total time. */
    public TimeLimits allowing(Triage.Allowance time) {
        return new TimeLimits(
                ObjectUtils.min(time.atMost(), limit()),
                warmUp,
                time.share().equals(time.atMost()) ? null : time.share());
    }

    public boolean hasHadItsShare(Duration spent, int pairs) {
        return share != null && pairs >= Tuning.FEWEST_PAIRS && spent.compareTo(share) >= 0;
    }

    public Duration limit() {
        return requireNonNullElse(maxTime, Tuning.LONGEST_CASE);
    }

    /** How many more pairs of this length fit into the limit. */
    public int pairsLeft(Duration spent, Duration pair) {
        return (int) Math.max(0, limit().minus(spent).toMillis() / Math.max(1, pair.toMillis()));
    }

    /** How long a side may stay silent before it counts as hung. */
    public Duration patience() {
        return maxTime == null ? USUAL_PATIENCE : ObjectUtils.max(maxTime.multipliedBy(2), SHORTEST_PATIENCE);
    }

    /** About how long a verdict takes. The estimate is for planning, and knows nothing of the case's noise. */
    public Duration expected(Declared declared, boolean singleShots, Duration setUp) {
        Duration warming = singleShots
                ? Duration.ZERO
                : warmUp == null
                        ? ObjectUtils.min(declared.warmUpTime(), Tuning.LONGEST_DECLARED_WARM_UP)
                        : warmUp.multipliedBy(USUAL_PAIRS);
        Duration pair = (singleShots ? USUAL_PAIR_OF_SHOTS : USUAL_PAIR).plus(setUp);
        return ObjectUtils.min(limit(), warming.plus(pair.multipliedBy(USUAL_PAIRS)));
    }

    /** The longest that one pair may warm up, on the clock. */
    Duration warmUpLimit() {
        return maxTime == null
                ? Tuning.LONGEST_WARM_UP.multipliedBy(2)
                : maxTime.multipliedBy(4).dividedBy(5);
    }

    /** The most warm-up that one fork gets, counted in its own turns. */
    Duration longestWarmUp() {
        return ObjectUtils.max(Tuning.LONGEST_WARM_UP, limit().dividedBy(5));
    }

    /** A longer declared iteration is cut to this, and the verdict then says so. JMH's default of 10 s always fits. */
    public Duration longestIteration() {
        return ObjectUtils.max(Duration.ofSeconds(10), limit().dividedBy(10));
    }

    /** How long a pair is timed. Under a short limit it is less, since more pairs settle a case sooner than longer ones. */
    Duration timing(Duration preparation) {
        Duration wanted = Duration.ofMillis((long) (preparation.toMillis() * Tuning.TIMING_OVER_PREPARATION));
        return ObjectUtils.min(
                ObjectUtils.median(Tuning.SHORTEST_TIMING, wanted, Tuning.LONGEST_TIMING), limit().dividedBy(20));
    }

    /** The longest that a pair may be timed in order to meet a rare cost. */
    Duration timeForRareCosts() {
        return maxTime == null ? Tuning.TIME_FOR_RARE_COSTS : maxTime.dividedBy(6);
    }
}
