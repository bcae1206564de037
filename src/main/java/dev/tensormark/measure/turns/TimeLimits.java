package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.plan.Triage;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a case's time is divided. Warm-up counts for one side, and every other time for both together.
 *
 * @param maxTime for the whole case, or null to follow the benchmark
 * @param warmUp for each fork, or null to measure what it needs
 * @param share after which a case that does not look slower gives way to the next; null if none is waiting
 */
public record TimeLimits(
        @Nullable Duration maxTime,
        @Nullable Duration warmUp,
        @Nullable Duration share) {
    /** So many calls in a row hold any cost that comes once in a thousand. */
    public static final int CALLS_FOR_RARE_COSTS = 1200;

    /** JMH's usual iteration is 10 s, so many suites declare minutes by accident. */
    public static final Duration LONGEST_DECLARED_WARM_UP = Duration.ofSeconds(20);

    static final Duration SHORTEST_WARM_UP = Duration.ofMillis(200);

    private static final Duration LONGEST_WARM_UP = Duration.ofMinutes(1);
    private static final Duration LONGEST_CASE = Duration.ofMinutes(5);

    private static final Duration USUAL_CASE = Duration.ofSeconds(30);

    /** Without a limit of the user's, a case's share is both of these. */
    private static final Duration ENOUGH_TIME = Duration.ofSeconds(110);

    private static final int ENOUGH_PAIRS = 12;
    private static final int FEWEST_PAIRS = 4;

    /** What a verdict usually takes, besides the declared warm-up and the set-up. */
    private static final int USUAL_PAIRS = 8;

    private static final Duration USUAL_PAIR = Duration.ofSeconds(5);
    private static final Duration USUAL_PAIR_OF_SHOTS = Duration.ofSeconds(2);

    private static final Duration SHORTEST_TURN = Duration.ofMillis(20);
    private static final Duration LONGEST_TURN = Duration.ofMillis(100);

    /** The first call of a turn finds cold caches and sleeping threads, and should count for little. */
    private static final int CALLS_IN_A_TURN = 50;

    private static final int CALLS_IN_A_TIMED_TURN = 16;
    private static final Duration SHORTEST_TIMED_TURN = Duration.ofMillis(10);

    /** JMH and the turn-taking allocate some 100 KB a turn, which the gc profiler divides among the calls. */
    private static final int CALLS_IN_A_PROFILED_TURN = 1_000_000;

    private static final Duration SHORTEST_MEASUREMENT = Duration.ofMillis(900);
    private static final Duration LONGEST_MEASUREMENT = Duration.ofSeconds(5);

    /** A pair's ratio with this standard error is as sure as two forks are alike, so more turns would add nothing. */
    private static final double PRECISE = 0.012;

    /** A pair that is less sure than this adds little to a verdict, so it may measure for as long as it took to get ready. */
    private static final double USABLE = 0.035;

    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(20);
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(2);

    public TimeLimits(@Nullable Duration maxTime, @Nullable Duration warmUp) {
        this(maxTime, warmUp, null);
    }

    /** A turn always finishes the call that it is in, so a slow call gets a turn to itself. */
    static Duration turnFor(Duration call) {
        return clamp(call.multipliedBy(CALLS_IN_A_TURN), SHORTEST_TURN, LONGEST_TURN);
    }

    /** Each turn costs some milliseconds of its own, so they grow with the seconds of warm-up that were served. */
    static Duration warmUpTurnFor(Duration call, double served) {
        return clamp(Duration.ofMillis((long) (1e3 * served / 40)), turnFor(call), LONGEST_TURN);
    }

    /** A shared machine's speed jumps many times a second, so the shorter the timed turns, the more alike both sides find it. */
    static Duration timedTurnFor(Duration call) {
        return clamp(call.multipliedBy(CALLS_IN_A_TIMED_TURN), SHORTEST_TIMED_TURN, LONGEST_TURN);
    }

    /** For a turn whose times must be those of a fork that runs alone. */
    static Duration trueTurnFor(Duration call, boolean profiled) {
        return ObjectUtils.max(turnFor(call), call.multipliedBy(profiled ? CALLS_IN_A_PROFILED_TURN : 1));
    }

    /** A call that outlasts any turn hardly feels a cold start, and one more of it would double the time. */
    static Duration leadInFor(Duration call) {
        return call.compareTo(LONGEST_TURN) > 0 ? Duration.ZERO : turnFor(call).dividedBy(5);
    }

    /** The time for a case in which its pairs can afford enough calls for a rare cost. Percentiles get half of it. */
    public static Duration limitForRareCosts(ForkPair pair) {
        double round = pair.results()
                .mapToDouble(result -> result.seconds() / result.calls())
                .sum();
        return limitForRareCosts(round);
    }

    /** The same, from the seconds that one call on each side takes. */
    public static Duration limitForRareCosts(double round) {
        return Duration.ofMillis((long) (1e3 * round * CALLS_FOR_RARE_COSTS * 16));
    }

    /** With at most so long for a case. */
    public TimeLimits within(Duration time) {
        return time.compareTo(limit()) < 0 ? new TimeLimits(time, warmUp, share) : this;
    }

    /** With a share of a total time, a case goes on until that is spent, since nothing is gained by giving it up sooner. */
    public TimeLimits allowing(Triage.Allowance time) {
        return new TimeLimits(
                ObjectUtils.min(time.atMost(), limit()),
                warmUp,
                time.share().equals(time.atMost()) ? null : time.share());
    }

    /** Whether a case that does not look slower should end, undecided as it is. */
    public boolean hasHadItsShare(Duration spent, int pairs) {
        return (share != null && pairs >= FEWEST_PAIRS && spent.compareTo(share) >= 0)
                || (maxTime == null && pairs >= ENOUGH_PAIRS && spent.compareTo(ENOUGH_TIME) >= 0);
    }

    public Duration limit() {
        return requireNonNullElse(maxTime, LONGEST_CASE);
    }

    /** How long a side may stay silent before it counts as hung. */
    public Duration patience() {
        return maxTime == null ? USUAL_PATIENCE : ObjectUtils.max(maxTime.multipliedBy(2), SHORTEST_PATIENCE);
    }

    /** About how long a verdict takes. It is for planning, and knows nothing of the case's noise. */
    public Duration expected(Declared declared, boolean singleShots, Duration setUp) {
        Duration warming = singleShots
                ? Duration.ZERO
                : warmUp == null
                        ? ObjectUtils.min(declared.warmUpTime(), LONGEST_DECLARED_WARM_UP)
                        : warmUp.multipliedBy(USUAL_PAIRS);
        Duration pair = (singleShots ? USUAL_PAIR_OF_SHOTS : USUAL_PAIR).plus(setUp);
        return ObjectUtils.min(limit(), warming.plus(pair.multipliedBy(USUAL_PAIRS)));
    }

    /** On the clock, for one pair. */
    Duration warmUpLimit() {
        return maxTime == null
                ? LONGEST_WARM_UP.multipliedBy(2)
                : maxTime.multipliedBy(4).dividedBy(5);
    }

    /** For one fork, however much time the case has left. A longer {@code maxTime} allows more. */
    Duration longestWarmUp() {
        return ObjectUtils.max(LONGEST_WARM_UP, limit().dividedBy(5));
    }

    /** Longer declared iterations are cut to this, and the case then says so. */
    public Duration longestIteration() {
        return ObjectUtils.max(Duration.ofSeconds(10), limit().dividedBy(10));
    }

    /** How long a pair measures: in step with what it took to get ready, and enough for a rare cost if that is affordable. */
    Duration measurement(Duration preparation, Duration timeForRareCosts) {
        Duration usual = ObjectUtils.min(
                clamp(preparation.dividedBy(3), SHORTEST_MEASUREMENT, LONGEST_MEASUREMENT), longestMeasurement());
        Duration affordable = requireNonNullElse(maxTime, USUAL_CASE).dividedBy(6);
        return timeForRareCosts.compareTo(affordable) <= 0 ? ObjectUtils.max(usual, timeForRareCosts) : usual;
    }

    public boolean isSpent(Duration spent, Duration nextPair) {
        return spent.plus(nextPair).compareTo(limit()) > 0;
    }

    /** The standard error of its ratio at which a pair that has measured for so long may end. */
    double tolerableError(Duration measured, Duration preparation) {
        if (measured.compareTo(longestMeasurement()) < 0) {
            return PRECISE;
        }
        return measured.compareTo(ObjectUtils.min(preparation, limit().dividedBy(12))) < 0 ? USABLE : Double.MAX_VALUE;
    }

    /** Under a short limit, more pairs settle a case sooner than longer ones. */
    private Duration longestMeasurement() {
        return ObjectUtils.min(LONGEST_MEASUREMENT, limit().dividedBy(20));
    }

    private static Duration clamp(Duration value, Duration min, Duration max) {
        return ObjectUtils.min(ObjectUtils.max(value, min), max);
    }
}
