package dev.tensormark.agent;

import org.openjdk.jmh.runner.InfraControl;

/**
 * Untimed calls at the start of a turn, which find the caches cold and an engine's threads asleep. JMH makes untimed calls
 * until all its threads are ready, so its generated code is changed to say "ready" here, and late.
 */
public final class LeadIn {
    private static final ThreadLocal<Long> DEADLINE = new ThreadLocal<>();
    private static volatile long length;

    private LeadIn() {}

    /** In place of {@code announceWarmupReady()}. */
    public static void begin(InfraControl control) {
        if (length == 0) {
            control.announceWarmupReady();
        } else {
            DEADLINE.set(System.nanoTime() + length);
        }
    }

    /** In place of {@code warmupShouldWait}. */
    public static boolean goesOn(InfraControl control) {
        Long deadline = DEADLINE.get();
        if (deadline != null && System.nanoTime() - deadline >= 0) {
            DEADLINE.remove();
            control.announceWarmupReady();
        }
        return control.warmupShouldWait;
    }

    static void setLength(long nanos) {
        length = nanos;
    }
}
