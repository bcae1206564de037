package dev.tensormark.run;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While open, Ctrl-C or a termination signal kills every child process and gives the caller time to tidy up. */
public final class Interruption implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration SIGNAL_LAG = Duration.ofMillis(300);
    private static final Duration SWEEP = Duration.ofMillis(50);

    private final CountDownLatch requested = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean sparing;

    public Interruption() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "interruption"));
    }

    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    /** A terminal signals a fork and us at once, and the fork's death may be noticed first. */
    boolean wasTheCause() {
        return await(requested, SIGNAL_LAG);
    }

    /** Stops the killing, for a caller whose tidying up starts processes of its own. */
    public synchronized void spareChildren() {
        sparing = true;
    }

    private synchronized void sweep() {
        if (!sparing) {
            killChildren();
        }
    }

    public static void killChildren() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void onSignal() {
        requested.countDown();
        // Again and again, since a fork may be just starting.
        for (long sweeps = PATIENCE.dividedBy(SWEEP); sweeps > 0 && closed.getCount() > 0; sweeps--) {
            sweep();
            await(closed, SWEEP);
        }
    }

    private static boolean await(CountDownLatch latch, Duration wait) {
        try {
            return latch.await(wait.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
