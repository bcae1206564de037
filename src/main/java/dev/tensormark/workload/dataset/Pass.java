package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One pass of a function over a dataset's batches, on several threads, whose results reach the caller in order. */
final class Pass implements AutoCloseable {
    /** A task is about this much input, so that handing it between threads costs little beside its work. */
    private static final long TASK_BYTES = 1 << 20;

    private static final int TASKS_AHEAD_FOR_A_THREAD = 2;

    private final Source source;
    private final Dataset.Options options;
    private final Function<Source.Part, @Nullable Batch> function;
    private final ExecutorService workers;
    private final Queue<Source.Reader> idleReaders = new ConcurrentLinkedQueue<>();
    private final Deque<Task> pending = new ArrayDeque<>();
    private volatile boolean stopped;

    private record Task(Scope scope, CompletableFuture<List<Optional<Batch>>> results) {}

    private Pass(Source source, Dataset.Options options, Function<Source.Part, @Nullable Batch> function) {
        this.source = source;
        this.options = options;
        this.function = function;
        workers = Executors.newFixedThreadPool(options.threads());
    }

    static void run(
            Source source,
            Dataset.Options options,
            Function<Source.Part, @Nullable Batch> function,
            Consumer<Optional<Batch>> sink) {
        try (Pass pass = new Pass(source, options, function)) {
            pass.feed(sink);
        }
    }

    /** Waits for the functions still running: their vectors must not be closed under them. */
    @Override
    public void close() {
        stopped = true;
        workers.shutdown();
        for (Task task : pending) {
            task.results.handle((results, failure) -> task).join().scope.close();
        }
        idleReaders.forEach(Source.Reader::close);
    }

    private void feed(Consumer<Optional<Batch>> sink) {
        long rowsInATask = rowsInATask();
        for (long next = 0; next < source.rows() || !pending.isEmpty(); ) {
            if (next < source.rows() && pending.size() <= TASKS_AHEAD_FOR_A_THREAD * options.threads()) {
                long first = next;
                long end = Math.min(source.rows(), first + rowsInATask);
                Scope scope = new Scope();
                pending.add(new Task(scope, CompletableFuture.supplyAsync(() -> work(first, end, scope), workers)));
                next = end;
                continue;
            }
            try {
                pending.element().results.join().forEach(sink);
            } catch (CompletionException e) {
                ExceptionUtils.rethrow(e.getCause());
            }
            pending.remove().scope.close();
        }
    }

    private long rowsInATask() {
        List<IpcIndex.Entry> stored = source.data().index().batches();
        double rowBytes = stored.stream()
                        .mapToDouble(batch -> batch.metadataBytes() + batch.bodyBytes())
                        .sum()
                / source.data().rows();
        // A small dataset is still spread over every thread.
        double rows = Math.min(TASK_BYTES / rowBytes, source.rows() / (4.0 * options.threads()));
        return Math.max(1, Math.min(64, (long) (rows / options.batchRows()))) * options.batchRows();
    }

    private List<Optional<Batch>> work(long first, long end, Scope taskScope) {
        Source.Reader reader = Objects.requireNonNullElseGet(idleReaders.poll(), source::newReader);
        try {
            List<Optional<Batch>> results = new ArrayList<>();
            for (long row = first; row < end && !stopped; row += options.batchRows()) {
                Scope scope = taskScope.own(new Scope());
                Batch result = apply(reader.read(row, (int) Math.min(options.batchRows(), end - row), scope));
                if (result == null) {
                    scope.close();
                }
                results.add(Optional.ofNullable(result));
            }
            return results;
        } finally {
            idleReaders.add(reader);
        }
    }

    private @Nullable Batch apply(Source.Part part) {
        try {
            return function.apply(part);
        } catch (BadInputException | UnavailableException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new WorkloadException(
                    "The function failed in rows " + part.first() + " to "
                            + (part.first() + part.batch().rows() - 1) + ": " + e + ". Nothing was written.",
                    e);
        }
    }
}
