package dev.tensormark.common;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Shares work of a few microseconds among threads, for one caller at a time. Waking a thread takes longer than such work, so a helper
 * spins for a moment after each round, and goes back to sleep only when none follows. While rounds follow each other, a task keeps its
 * thread, and so its data stays in that core's cache.
 */
public final class Team {
    private static final long SPIN_NANOS = 200_000;
    private static final int SPINS_TO_A_YIELD = 64;
    private static final Executor THREADS = Executors.newCachedThreadPool(BasicThreadFactory.builder()
            .namingPattern("tensormark-team-%d")
            .daemon(true)
            .build());

    private static final int DONE = 0;
    private static final int OFFERED = 1;
    private static final int TAKEN = 2;

    private final Helper[] helpers;
    private long lastRoundEnded = System.nanoTime() - SPIN_NANOS;

    /** The caller of {@link #forEach} counts as one. No thread starts before it is needed, and there is nothing to close. */
    public Team(int size) {
        helpers = new Helper[size - 1];
        Arrays.setAll(helpers, i -> new Helper(i + 1));
    }

    public int size() {
        return helpers.length + 1;
    }

    /** Whether the last round ended so recently that its helpers would still be awake. */
    public boolean isBusy() {
        return System.nanoTime() - lastRoundEnded < SPIN_NANOS;
    }

    /**
     * Returns when every task has ended. Member m takes tasks m, m + size, and so on. The caller never waits for a helper to wake: it does
     * that helper's tasks itself.
     */
    public void forEach(int count, IntConsumer task) {
        int used = Math.min(count - 1, helpers.length);
        for (int i = 0; i < used; i++) {
            helpers[i].offer(count, task);
        }
        Throwable failure = runShare(0, count, task);
        for (int i = 0; i < used; i++) {
            helpers[i].takeOffer();
        }
        for (int i = 0; i < used; i++) {
            Throwable theirs = helpers[i].await();
            failure = failure == null ? theirs : failure;
        }
        lastRoundEnded = System.nanoTime();
        if (failure != null) {
            ExceptionUtils.rethrow(failure);
        }
    }

    private @Nullable Throwable runShare(int member, int count, IntConsumer task) {
        try {
            for (int i = member; i < count; i += size()) {
                task.accept(i);
            }
            return null;
        } catch (RuntimeException | Error e) {
            return e;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // A yield lets a member run that has no core of its own.
    private static void pause(int spins) {
        if (spins % SPINS_TO_A_YIELD == 0) {
            Thread.yield();
        } else {
            Thread.onSpinWait();
        }
    }

    private final class Helper implements Runnable {
        private final int member;

        /** Writing it hands the three fields below to the other thread. */
        private final AtomicInteger share = new AtomicInteger(DONE);

        private int count;
        private IntConsumer task = i -> {};
        private @Nullable Throwable failure;

        private volatile boolean awake;

        Helper(int member) {
            this.member = member;
        }

        void offer(int tasks, IntConsumer work) {
            count = tasks;
            task = work;
            share.setRelease(OFFERED);
            if (!awake) {
                awake = true;
                THREADS.execute(this);
            }
        }

        boolean takeOffer() {
            if (share.get() != OFFERED || !share.compareAndSet(OFFERED, TAKEN)) {
                return false;
            }
            failure = runShare(member, count, task);
            share.setRelease(DONE);
            return true;
        }

        @Nullable
        Throwable await() {
            for (int spins = 1; share.get() != DONE; spins++) {
                pause(spins);
            }
            return failure;
        }

        @Override
        public void run() {
            long idleSince = System.nanoTime();
            for (int spins = 1; System.nanoTime() - idleSince < SPIN_NANOS; spins++) {
                if (takeOffer()) {
                    idleSince = System.nanoTime();
                    spins = 1;
                }
                pause(spins);
            }
            awake = false;
        }
    }
}
