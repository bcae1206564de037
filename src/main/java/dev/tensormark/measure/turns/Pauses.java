package dev.tensormark.measure.turns;

import java.time.Duration;

/**
 * Makes one fork's turns hold the collector's pauses as an iteration of plain JMH would.
 *
 * <p>A collection starts when any thread finds the young generation handed out. With short turns that is often the thread that
 * takes the turns, between two of them, while the benchmark's thread still has room in its own buffer. Such a pause is added to
 * the next turn. And a pre-touched heap that grows is touched inside a pause, which plain JMH never waits for. Touching
 * is the kernel's work and collecting is the JVM's own, so only the kernel's share of such a pause is left out.
 */
final class Pauses {
    /** What JMH and the turn-taking allocate for a turn. That garbage is not the benchmark's. */
    private static final double OWN_BYTES = 100_000;

    private final boolean preTouched;
    private long heapSize = Long.MAX_VALUE;

    Pauses(boolean preTouched) {
        this.preTouched = preTouched;
    }

    /** Takes each of the fork's turns in order, with the length that it was to have. */
    Score settle(Score score, Duration length) {
        Score.Paused paused = score.paused();
        boolean touched = preTouched && paused.heapSize() > heapSize;
        heapSize = paused.heapSize();
        double touching = touched ? paused.kernelShare() : 0;
        double ordered = Math.max(1, length.toNanos()) / 1e9;
        // The calls take less than the turn where a fixture runs between them, and its part of a pause is never timed.
        double timed = Math.min(score.seconds(), ordered);
        double bytes = score.bytes() * score.turn().operations();
        double share = (bytes < 0 ? 1 : bytes / (bytes + OWN_BYTES)) * timed / ordered;
        double seconds = Math.max(timed, score.seconds() - touching * paused.inTurn())
                + share * (1 - touching) * paused.before();
        return score.taking(seconds);
    }
}
