package dev.tensormark.serve;

import dev.tensormark.serve.input.Row;
import dev.tensormark.serve.input.RowMaker;
import dev.tensormark.serve.settings.Sharing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a stream. The oldest is always in the next batch, so none can starve. */
final class RequestQueue {
    /** Padding of up to so many tokens costs less than a separate call. */
    private static final int CHEAP_PADDING = 8;

    /** Looking further for like lengths would hold the lock for long, and gain little. */
    private static final int LOOK_AHEAD = 256;

    private final ReentrantLock lock = new ReentrantLock();

    /** The streams that wait. The one that ran last is woken first, since its weights are still in the processor's cache. */
    private final Deque<Condition> idle = new ArrayDeque<>();

    private final Set<Waiting> waiting = new LinkedHashSet<>();
    private final Sharing sharing;
    private final int batch;
    private final int padding;
    private boolean closed;

    /** One request, and the future that its stream completes. */
    static final class Waiting extends CompletableFuture<Response> {
        final Row row;
        private final long since = System.nanoTime();

        private Waiting(Row row) {
            this.row = row;
        }
    }

    /** @param rows tells which lengths can share a call */
    RequestQueue(Sharing sharing, int batch, RowMaker rows) {
        this.sharing = sharing;
        this.batch = batch;
        padding = !rows.lengthVaries() ? Integer.MAX_VALUE : rows.canPad() ? CHEAP_PADDING : 0;
    }

    /** Throws as {@link #add} would now, so that no work is spent on a request that will be refused. */
    void checkRoom() {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("The model is closed.");
            }
            if (waiting.size() >= sharing.queue()) {
                throw new RejectedExecutionException("The model's queue is full, with " + waiting.size()
                        + " requests. Try again later, or give it a longer queue.");
            }
        } finally {
            lock.unlock();
        }
    }

    CompletableFuture<Response> add(Row row) {
        Waiting request = new Waiting(row);
        // A caller that has cancelled or timed out leaves its place to others.
        CompletableFuture<Response> unused = request.exceptionally(failure -> leave(request));
        lock.lock();
        try {
            checkRoom();
            waiting.add(request);
            wakeAStream();
            return request;
        } finally {
            lock.unlock();
        }
    }

    /** Waits until a batch is full or its oldest request has waited for the delay. Empty once the queue is closed. */
    List<Waiting> take() {
        lock.lock();
        try {
            while (!closed) {
                List<Waiting> next = waiting.isEmpty() ? List.of() : gather();
                long left = next.isEmpty()
                        ? Long.MAX_VALUE
                        : sharing.delay().toNanos() - (System.nanoTime() - next.get(0).since);
                if (next.size() == batch || left <= 0) {
                    next.forEach(waiting::remove);
                    if (!waiting.isEmpty()) {
                        wakeAStream();
                    }
                    return next;
                }
                await(left);
            }
            return List.of();
        } finally {
            lock.unlock();
        }
    }

    /** Fails the requests that wait, and all later ones. */
    void close() {
        List<Waiting> left;
        lock.lock();
        try {
            closed = true;
            left = List.copyOf(waiting);
            waiting.clear();
            idle.forEach(Condition::signal);
        } finally {
            lock.unlock();
        }
        left.forEach(request -> request.completeExceptionally(
                new IllegalStateException("The model was closed before this request ran.")));
    }

    /** The loop is in {@link #take}. */
    @SuppressWarnings("WaitNotInLoop")
    private void await(long nanos) {
        Condition woken = lock.newCondition();
        idle.push(woken);
        try {
            woken.awaitNanos(nanos);
        } catch (InterruptedException ignored) {
            // Only closing ends a stream. Otherwise the requests that wait would never be answered.
        } finally {
            idle.remove(woken);
        }
    }

    private void wakeAStream() {
        if (!idle.isEmpty()) {
            idle.pop().signal();
        }
    }

    /** The oldest request, and those nearest to it in length for as long as their padding is cheap. */
    private List<Waiting> gather() {
        int oldest = waiting.iterator().next().row.length();
        List<Waiting> nearest = waiting.stream()
                .limit(batch == 1 ? 1 : Math.max(LOOK_AHEAD, batch))
                .sorted(Comparator.comparingInt(request -> Math.abs(request.row.length() - oldest)))
                .toList();
        List<Waiting> next = new ArrayList<>();
        int longest = oldest;
        for (Waiting request : nearest) {
            int length = request.row.length();
            long added = length > longest ? (long) (length - longest) * next.size() : longest - length;
            if (next.size() < batch && added <= padding) {
                next.add(request);
                longest = Math.max(longest, length);
            }
        }
        return next;
    }

    private @Nullable Response leave(Waiting request) {
        lock.lock();
        try {
            waiting.remove(request);
            return null;
        } finally {
            lock.unlock();
        }
    }
}
