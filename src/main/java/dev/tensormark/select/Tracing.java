package dev.tensormark.select;

import dev.tensormark.common.Quantities;
import dev.tensormark.measure.turns.SideLauncher;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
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

    /** A case that fails is tried again in a new JVM, and then with no other beside it. The label says in the progress what this is for. */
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

        int count = Math.min(means.processors(), cases.size());
        List<CompletableFuture<Void>> workers = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> Uncheck.run(() -> batch.work(waiting)), work -> new Thread(work, "tracing").start()))
                .toList();
        try {
            CompletableFuture.allOf(workers.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
        Set<String> failAlone = new HashSet<>();
        for (TracedCase traced : cases) {
            TracingJvm.Failure failure = batch.failed.remove(traced);
            if (failure != null && failure.isWorthAnotherTry && count > 1 && !failAlone.contains(failure.why())) {
                batch.done.decrementAndGet();
                batch.work(new ArrayDeque<>(List.of(traced)));
                failure = batch.failed.get(traced);
            }
            if (failure != null) {
                failAlone.add(failure.why());
                listener.failed(traced, failure.why());
            }
        }
    }

    private final class Batch {
        private final SideLauncher files;
        private final int size;
        private final String label;
        private final BooleanSupplier isCalledOff;
        private final Listener listener;
        private final AtomicInteger done = new AtomicInteger();
        final Map<TracedCase, TracingJvm.Failure> failed = new ConcurrentHashMap<>();

        /** The failures that a new JVM has shown too. A suite can have hundreds of cases that are broken alike. */
        private final Set<String> ofANewJvm = ConcurrentHashMap.newKeySet();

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

        /** Takes cases until none is left. */
        void work(Queue<TracedCase> waiting) throws IOException {
            TracingJvm jvm = null;
            try {
                TracedCase traced = waiting.poll();
                while (traced != null && !isCalledOff.getAsBoolean()) {
                    if (jvm == null || !jvm.suits(traced)) {
                        IOUtils.closeQuietly(jvm);
                        jvm = new TracingJvm(contents, probing, files, traced.jvmArgs(), means.scratch());
                    }
                    announce(traced);
                    boolean wasNew = jvm.isNew();
                    try {
                        listener.traced(traced, jvm.trace(traced, means.patience(), isCalledOff));
                        done.incrementAndGet();
                    } catch (TracingJvm.Failure failure) {

                        if (failure.isWorthAnotherTry && !wasNew && !ofANewJvm.contains(failure.why())) {
                            jvm.retire();
                            continue;
                        }
                        ofANewJvm.add(failure.why());
                        failed.put(traced, failure);
                        done.incrementAndGet();
                    }
                    traced = waiting.poll();
                }
                for (; traced != null; traced = waiting.poll()) {
                    failed.put(traced, new TracingJvm.Failure(OUT_OF_TIME, false));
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
