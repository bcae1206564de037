package dev.tensormark.select;

import dev.tensormark.common.Quantities;
import dev.tensormark.measure.turns.SideLauncher;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Traces cases of one side on all processors. Closing deletes the copy of the side's files that they ran in, and later tracing makes a new one. */
final class Tracing implements AutoCloseable {
    static final String OUT_OF_TIME = "The total time ran out first.";

    private final Contents contents;
    private final Probing probing;
    private final Selector.Means means;
    private @Nullable SideLauncher launcher;

    /** Is told of each case once, on any thread. */
    interface Listener {
        void traced(TracedCase traced, Trace trace);

        default void failed(TracedCase traced, String why) {}
    }

    Tracing(Contents contents, Selector.Means means) {
        this.contents = contents;
        this.means = means;
        probing = new Probing(contents);
    }

    /** A case that fails is tried once more, alone and in a new JVM. The label says in the progress what this is for. */
    void trace(Collection<TracedCase> cases, String label, BooleanSupplier isCalledOff, Listener listener)
            throws IOException {
        if (cases.isEmpty()) {
            return;
        }
        if (launcher == null) {
            launcher = new SideLauncher("traced", contents.side, means.scratch());
        }
        Batch batch = new Batch(launcher, cases, label, isCalledOff, listener);
        Queue<TracedCase> waiting = cases.stream()
                .sorted(Comparator.comparing(traced -> traced.jvmArgs().toString()))
                .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
        Queue<TracedCase> failed = new ConcurrentLinkedQueue<>();
        List<CompletableFuture<Void>> workers = IntStream.range(0, Math.min(means.processors(), cases.size()))
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> Uncheck.run(() -> batch.work(waiting, failed)),
                        work -> new Thread(work, "tracing").start()))
                .toList();
        try {
            CompletableFuture.allOf(workers.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
        for (TracedCase traced : failed) {
            batch.work(new ArrayDeque<>(List.of(traced)), null);
        }
    }

    private final class Batch {
        private final SideLauncher files;
        private final int size;
        private final String label;
        private final BooleanSupplier isCalledOff;
        private final Listener listener;
        private final AtomicInteger done = new AtomicInteger();
        private final long start = System.nanoTime();

        Batch(
                SideLauncher files,
                Collection<TracedCase> cases,
                String label,
                BooleanSupplier isCalledOff,
                Listener listener) {
            this.files = files;
            size = cases.size();
            this.label = label;
            this.isCalledOff = isCalledOff;
            this.listener = listener;
        }

        /** Takes cases until none is left. Those that fail go into the second queue, if there is one. */
        void work(Queue<TracedCase> waiting, @Nullable Queue<TracedCase> again) throws IOException {
            TracingJvm jvm = null;
            try {
                for (TracedCase traced = waiting.poll(); traced != null; traced = waiting.poll()) {
                    if (isCalledOff.getAsBoolean()) {
                        listener.failed(traced, OUT_OF_TIME);
                        continue;
                    }
                    if (jvm == null || !jvm.suits(traced)) {
                        IOUtils.closeQuietly(jvm);
                        jvm = new TracingJvm(contents, probing, files, traced.jvmArgs(), means.scratch());
                    }
                    announce(traced);
                    try {
                        listener.traced(traced, jvm.trace(traced, means.patience(), isCalledOff));
                    } catch (TracingJvm.Failure failure) {
                        if (again != null && failure.isWorthAnotherTry) {
                            again.add(traced);
                            continue;
                        }
                        listener.failed(traced, String.valueOf(failure.getMessage()));
                    }
                    done.incrementAndGet();
                }
            } finally {
                IOUtils.closeQuietly(jvm);
            }
        }

        private void announce(TracedCase traced) {
            int finished = done.get();
            String left = finished == 0
                    ? "starting"
                    : "about "
                            + Quantities.format(Duration.ofSeconds(
                                    Duration.ofNanos((System.nanoTime() - start) / finished * (size - finished))
                                            .toSeconds()))
                            + " left";
            means.progress()
                    .accept("[" + label + " " + (finished + 1) + "/" + size + ", " + left + "] "
                            + traced.id().shortName());
        }
    }

    @Override
    public void close() {
        if (launcher != null) {
            launcher.close();
            launcher = null;
        }
    }
}
