package dev.tensormark.select;

import dev.tensormark.common.Quantities;
import dev.tensormark.measure.turns.SideLauncher;
import dev.tensormark.select.TracingJvm.Attempt;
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
import java.util.function.BiConsumer;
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

    Tracing(Contents contents, Selector.Means means) {
        this.contents = contents;
        this.means = means;
        probing = new Probing(contents);
    }

    /** A case that fails is tried again in a new JVM, and then with no other beside it. The label says in the progress what this is for. The listener is told of each case once, on any thread. */
    void trace(
            Collection<TracedCase> cases,
            String label,
            BooleanSupplier isCalledOff,
            BiConsumer<TracedCase, Attempt> listener)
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
            Attempt failed = batch.failed.remove(traced);
            if (failed != null && failed.isWorthAnotherTry() && count > 1 && !failAlone.contains(failed.failure())) {
                batch.done.decrementAndGet();
                batch.work(new ArrayDeque<>(List.of(traced)));
                failed = batch.failed.get(traced);
            }
            if (failed != null) {
                failAlone.add(failed.failure());
                listener.accept(traced, failed);
            }
        }
    }

    private final class Batch {
        private final SideLauncher files;
        private final int size;
        private final String label;
        private final BooleanSupplier isCalledOff;
        private final BiConsumer<TracedCase, Attempt> listener;
        private final AtomicInteger done = new AtomicInteger();
        final Map<TracedCase, Attempt> failed = new ConcurrentHashMap<>();

        /** The failures that a new JVM has shown too. A suite can have hundreds of cases that are broken alike. */
        private final Set<String> ofANewJvm = ConcurrentHashMap.newKeySet();

        private final long start = System.nanoTime();

        Batch(
                SideLauncher files,
                Collection<TracedCase> cases,
                String label,
                BooleanSupplier isCalledOff,
                BiConsumer<TracedCase, Attempt> listener) {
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
                    Attempt attempt = jvm.attempt(traced, means.patience(), isCalledOff);
                    if (attempt.failure().isEmpty()) {
                        listener.accept(traced, attempt);
                    } else if (attempt.isWorthAnotherTry() && !wasNew && !ofANewJvm.contains(attempt.failure())) {
                        jvm.retire();
                        continue;
                    } else {
                        ofANewJvm.add(attempt.failure());
                        failed.put(traced, attempt);
                    }
                    done.incrementAndGet();
                    traced = waiting.poll();
                }
                for (; traced != null; traced = waiting.poll()) {
                    failed.put(traced, new Attempt(null, OUT_OF_TIME, false));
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
