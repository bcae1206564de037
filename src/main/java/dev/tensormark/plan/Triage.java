package dev.tensormark.plan;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Shares out one time among a suite's cases. Each gets a glance, and the rest goes to those that looked worst. The glances
 * only set the order, so the verdicts keep their risk.
 */
public final class Triage {
    private static final double SHARE_FOR_GLANCES = 0.6;

    /** With so much for each, every case can be judged in its turn. */
    private static final Duration AMPLE = Duration.ofMinutes(1);

    private static final Duration SHORTEST_GLANCE = Duration.ofSeconds(1);
    private static final Duration LONGEST_GLANCE = Duration.ofSeconds(10);

    /** A verdict takes several pairs, so less is of no use. */
    private static final Duration SHORTEST_CASE = Duration.ofSeconds(8);

    private static final Duration USEFUL_CASE = Duration.ofSeconds(25);
    private static final double SHARE_FOR_A_SUSPECT = 0.55;

    private final LongSupplier clock;
    private final long end;
    private final long endOfGlances;

    /** A case may use more than its share while it looks slower. */
    public record Allowance(Duration share, Duration atMost) {}

    public Triage(Duration total, LongSupplier clock) {
        this.clock = clock;
        end = clock.getAsLong() + total.toNanos();
        endOfGlances = end - (long) ((1 - SHARE_FOR_GLANCES) * total.toNanos());
    }

    public long end() {
        return end;
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, end - clock.getAsLong()));
    }

    public boolean needsGlances(int cases) {
        return cases > 1 && left().compareTo(AMPLE.multipliedBy(cases)) < 0;
    }

    /** How many of so many cases get another glance. With few, each can be judged in any case. */
    public static int secondGlances(int cases) {
        return cases < 10 ? 0 : cases / 5;
    }

    /** For the next of so many glances, or nothing once their time is over. */
    public Optional<Duration> timeForAGlance(int toCome) {
        long left = endOfGlances - clock.getAsLong();
        return left <= 0
                ? Optional.empty()
                : Optional.of(ObjectUtils.median(SHORTEST_GLANCE, Duration.ofNanos(left / toCome), LONGEST_GLANCE));
    }

    /** A case that is slow to start must not use up the others' glances. */
    public long endOfAGlance(Duration time) {
        return Math.min(
                end, clock.getAsLong() + time.multipliedBy(2).plusSeconds(5).toNanos());
    }

    /** For the next of so many cases; nothing if too little is left. Only cases in the order of their glances get overtime. */
    public Optional<Allowance> timeForACase(int toCome, boolean ranked) {
        // The last pair may run a little over.
        Duration left = left().multipliedBy(9).dividedBy(10);
        Duration share = left.dividedBy(toCome);
        Duration useful = ObjectUtils.max(share, ObjectUtils.min(USEFUL_CASE, left));
        Duration overtime = Duration.ofNanos((long) (SHARE_FOR_A_SUSPECT * left.toNanos()));
        return left.compareTo(SHORTEST_CASE) < 0
                ? Optional.empty()
                : Optional.of(
                        ranked
                                ? new Allowance(share, ObjectUtils.max(useful, overtime))
                                : new Allowance(useful, useful));
    }
}
