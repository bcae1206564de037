package dev.tensormark.common;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Shares work of a few microseconds among threads, for one caller at a time. Waking a thread takes longer than such work, so while
 * rounds follow each other closely, a helper spins between them. A task then keeps its thread, and its data stays in that core's cache.
 * After a lone round, the helpers sleep at once.
 */
public final class Team {
    private static final long SPIN_NANOS = 200_000;
    private static final int SPINS_TO_A_YIELD = 64;
    private static final Executor THREADS = Executors.newCachedThreadPool(BasicThreadFactory.builder()
            .namingPattern("tensormark-team-%d")
            .daemon(true)
            .build());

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

    /** Whether a round that starts now follows the last one closely. */
    public boolean isBusy() {
        return System.nanoTime() - lastRoundEnded < SPIN_NANOS;
    }

    /**
     * Returns when every task has ended. Member m is given tasks m, m + size, and so on. The caller never waits for a helper to wake: once
     * its own tasks are done, it takes those that no helper has begun.
     */
    public void forEach(int count, IntConsumer task) {
        int used = Math.min(count - 1, helpers.length);
        for (int i = 0; i < used; i++) {
            helpers[i].offer(count, task);
        }
        Throwable failure = null;
        for (int i = 0; i < count; i += size()) {
            failure = firstOf(failure, attempt(task, i));
        }
        for (int i = 0; i < used; i++) {
            helpers[i].runUntaken();
        }
        for (int i = 0; i < used; i++) {
            failure = firstOf(failure, helpers[i].await());
        }
        lastRoundEnded = System.nanoTime();
        if (failure != null) {
            ExceptionUtils.rethrow(failure);
        }
    }

    private static @Nullable Throwable attempt(IntConsumer task, int index) {
        try {
            task.accept(index);
            return null;
        } catch (RuntimeException | Error e) {
            return e;
        }
    }

    private static @Nullable Throwable firstOf(@Nullable Throwable first, @Nullable Throwable second) {
        return first == null ? second : first;
    }

    @SuppressWarnings("ThreadPriorityCheck") // A yield lets a member run that has no core of its own.
    private static void pause(int spins) {
        if (spins % SPINS_TO_A_YIELD == 0) {
            Thread.yield();
        } else {
            Thread.onSpinWait();
        }
    }

    private final class Helper {
        private static final long ONE_UNTAKEN = 1L << Integer.SIZE;

        private final int member;

        /**
         * Counts the tasks that nobody has taken in its upper 32 bits, and those that are running in its lower. Writing it makes the three
         * fields below visible to the other thread.
         */
        private final AtomicLong open = new AtomicLong();

        private int given;
        private @Nullable IntConsumer task;
        private @Nullable Throwable failure;

        private volatile boolean awake;

        Helper(int member) {
            this.member = member;
        }

        void offer(int count, IntConsumer work) {
            given = (count - member - 1) / size() + 1;
            task = work;
            failure = null;
            open.setRelease(given * ONE_UNTAKEN);
            if (!awake) {
                long patience = isBusy() ? SPIN_NANOS : 0;
                awake = true;
                THREADS.execute(() -> serve(patience));
            }
        }

        /** Returns whether there were any. */
        boolean runUntaken() {
            boolean any = false;
            for (long seen = open.get(); seen >= ONE_UNTAKEN; seen = open.get()) {
                if (open.compareAndSet(seen, seen - ONE_UNTAKEN + 1)) {
                    Throwable thrown =
                            attempt(requireNonNull(task), member + (given - (int) (seen / ONE_UNTAKEN)) * size());
                    if (thrown != null) {
                        failure = thrown;
                    }
                    open.decrementAndGet();
                    any = true;
                }
            }
            return any;
        }

        @Nullable
        Throwable await() {
            for (int spins = 1; open.get() != 0; spins++) {
                pause(spins);
            }
            // The task may hold large arrays.
            task = null;
            return failure;
        }

        private void serve(long patience) {
            long idleSince = System.nanoTime();
            int spins = 0;
            do {
                if (runUntaken()) {
                    idleSince = System.nanoTime();
                    spins = 0;
                }
                pause(++spins);
            } while (System.nanoTime() - idleSince < patience);
            awake = false;
        }
    }
}
