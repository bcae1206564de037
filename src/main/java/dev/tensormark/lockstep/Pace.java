package dev.tensormark.lockstep;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How a case's time is divided among warm-up and turns. Times count both sides together.
 *
 * @param maxTime for the whole case
 * @param warmUp for each side of each pair, or null to go on until the JIT compiler rests
 */
@API(status = INTERNAL)
public record Pace(Duration maxTime, @Nullable Duration warmUp) {
    /** So many calls in a row hold any cost that comes once in a thousand. */
    static final int CALLS_FOR_RARE_COSTS = 1200;

    private static final Duration SHORTEST_TURN = Duration.ofMillis(20);
    private static final Duration LONGEST_TURN = Duration.ofMillis(100);
    /** The first call of a turn finds cold caches and sleeping threads, and should count for little. */
    private static final int CALLS_IN_A_TURN = 50;

    private static final Duration SHORTEST_WARM_UP = Duration.ofMillis(400);
    private static final Duration SHORTEST_MEASUREMENT = Duration.ofMillis(900);
    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(20);

    /** A turn always finishes the call that it is in, so a slow call gets a turn to itself. */
    static Duration turnFor(Duration call) {
        return clamp(call.multipliedBy(CALLS_IN_A_TURN), SHORTEST_TURN, LONGEST_TURN);
    }

    /** How long a side may stay silent before it counts as hung. */
    Duration patience() {
        return ObjectUtils.max(maxTime.multipliedBy(2), SHORTEST_PATIENCE);
    }

    boolean isWarm(Duration spent, Duration nextRound, boolean compilerRests) {
        if (warmUp != null) {
            return spent.compareTo(warmUp.multipliedBy(2)) >= 0;
        }
        return (compilerRests && spent.compareTo(SHORTEST_WARM_UP) >= 0)
                || spent.plus(nextRound).compareTo(maxTime.dividedBy(12)) > 0;
    }

    /**
     * How long a pair measures: nearly as long as it took to get ready, and long enough for a rare cost if the case can
     * afford that.
     */
    Duration measurement(Duration preparation, Duration timeForRareCosts) {
        Duration affordable = maxTime.dividedBy(6);
        Duration usual = ObjectUtils.min(
                ObjectUtils.max(preparation.multipliedBy(3).dividedBy(4), SHORTEST_MEASUREMENT), maxTime.dividedBy(12));
        return timeForRareCosts.compareTo(affordable) <= 0 ? ObjectUtils.max(usual, timeForRareCosts) : usual;
    }

    private static Duration clamp(Duration value, Duration min, Duration max) {
        return ObjectUtils.min(ObjectUtils.max(value, min), max);
    }
}
