package dev.tensormark.workload.training.layer;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one training run. A task always goes to the same thread, so that its weights stay in that core's cache.
 * Waking a thread takes a good part of a step, so a helper spins between steps, and sleeps only when none follows.
 */
@SuppressWarnings("ThreadPriorityCheck") // A yield lets a member run that has no core of its own.
public final class Team implements AutoCloseable {
    private static final long SPIN_NANOS = 500_000;

    private final Thread[] helpers;
    private final AtomicInteger busyHelpers = new AtomicInteger();
    private int tasks;
    private IntConsumer work = task -> {};

    /** Writing it hands the two fields above to the helpers. */
    private final AtomicLong round = new AtomicLong();

    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    /** The caller of {@link #forEach} counts as one. */
    public Team(int size) {
        helpers = new Thread[size - 1];
        for (int i = 0; i < helpers.length; i++) {
            int member = i + 1;
            helpers[i] = new Thread(() -> serve(member), "training-" + member);
            helpers[i].setDaemon(true);
            helpers[i].start();
        }
    }

    public int size() {
        return helpers.length + 1;
    }

    /** Returns when every task has ended, and allocates nothing. Member m takes tasks m, m + size, and so on. */
    public void forEach(int count, IntConsumer task) {
        if (closed) {
            throw new IllegalStateException("This training run is closed.");
        }
        tasks = count;
        work = task;
        if (count > 1) {
            busyHelpers.set(helpers.length);
            round.incrementAndGet();
            wakeHelpers();
        }
        takeShare(0);
        while (busyHelpers.get() > 0) {
            Thread.yield();
        }
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            ExceptionUtils.rethrow(thrown);
        }
    }

    @Override
    public void close() {
        closed = true;
        wakeHelpers();
    }

    private void wakeHelpers() {
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
        }
    }

    private void serve(int member) {
        long done = 0;
        long idleSince = System.nanoTime();
        while (!closed) {
            if (round.get() > done) {
                done++;
                takeShare(member);
                busyHelpers.decrementAndGet();
                idleSince = System.nanoTime();
            } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
                Thread.yield();
            } else {
                LockSupport.park();
            }
        }
    }

    private void takeShare(int member) {
        try {
            for (int task = member; task < tasks; task += size()) {
                work.accept(task);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }
}
