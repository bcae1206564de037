package dev.tensormark.plan;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.ObjectUtils;

/** Shares out one time among a suite's cases. */
public final class Triage {

    /** A verdict takes several pairs, so less is of no use. */
    private static final Duration SHORTEST_CASE = Duration.ofSeconds(8);

    private static final Duration USEFUL_CASE = Duration.ofSeconds(25);
    private static final double SHARE_FOR_A_SUSPECT = 0.55;

    private final LongSupplier clock;
    private final long end;

    /** A case may use more than its share while it looks slower. */
    public record Allowance(Duration share, Duration atMost) {}

    public Triage(Duration total, LongSupplier clock) {
        this.clock = clock;
        end = clock.getAsLong() + total.toNanos();
    }

    public long end() {
        return end;
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, end - clock.getAsLong()));
    }

    /** For the next of so many cases; nothing if too little is left. Only ranked cases, which come with the most suspect first, get overtime. */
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
