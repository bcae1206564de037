package dev.tensormark.agent;

/**
 * One iteration of the declared length, made of many turns. JMH sees each turn as an iteration, so its generated code is
 * changed to ask here before it runs a {@code Level.Iteration} fixture.
 */
public final class Iteration {
    private static long length;
    private static long spent;
    private static long turnStart;
    private static boolean finishing;
    private static boolean opening = true;
    private static boolean decided;
    private static boolean closing;

    private Iteration() {}

    /** Whether this turn is its first. */
    public static synchronized boolean opens() {
        return opening;
    }

    /** Called when the set-up is over, which is no part of the iteration's time. */
    public static synchronized void startClock() {
        turnStart = System.nanoTime();
    }

    /** Whether this turn is its last. Asked after the turn's calls, and the same for every thread. */
    public static synchronized boolean closes() {
        if (!decided) {
            decided = true;
            spent += System.nanoTime() - turnStart;
            closing = spent >= length;
        }
        return closing;
    }

    /** Whether the fork ends with this turn. */
    public static synchronized boolean isLast() {
        return finishing && closes();
    }

    /** Returns the turn's length, which is cut to what is left of the iteration. */
    static synchronized long beginTurn(long turnNanos, long iterationNanos, boolean finish) {
        if (closing) {
            spent = 0;
        }
        opening = spent == 0;
        length = iterationNanos;
        finishing = finish;
        decided = false;
        closing = false;
        return Math.max(1, Math.min(turnNanos, length - spent));
    }
}
