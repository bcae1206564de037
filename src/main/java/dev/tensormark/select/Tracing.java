package dev.tensormark.select;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Quantities;
import dev.tensormark.measure.turns.SideLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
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
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Traces cases of one side on all processors. Closing deletes the copy of the side's files that they ran in, and later tracing makes a new one. */
final class Tracing implements AutoCloseable {

    private final Contents contents;
    private final Probing probing;
    private final Selector.Means means;
    private @Nullable SideLauncher launcher;

    Tracing(Contents contents, Selector.Means means) {
        this.contents = contents;
        this.means = means;
        probing = new Probing(contents);
    }

    /** The label says in the progress what this is for. The listener is told of each case once, on any thread. */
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
        CompletableFuture<?>[] workers = IntStream.range(0, Math.min(means.processors(), cases.size()))
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> Uncheck.run(batch::work), work -> new Thread(work, "tracing").start()))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(workers).join();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
        batch.settleTheRest();
    }

    private final class Batch {
        private final SideLauncher files;
        private final Collection<TracedCase> cases;
        private final Queue<TracedCase> waiting;
        private final String label;
        private final BooleanSupplier isCalledOff;
        private final BiConsumer<TracedCase, Attempt> listener;
        private final AtomicInteger done = new AtomicInteger();
        private final long start = System.nanoTime();

        /** The cases that failed or met files that a case made. Another case may be why. */
        private final Map<TracedCase, Attempt> unsure = new ConcurrentHashMap<>();

        /** The failures that a new JVM has shown too. A suite can have hundreds of cases that are broken alike. */
        private final Set<String> ofANewJvm = ConcurrentHashMap.newKeySet();

        Batch(
                SideLauncher files,
                Collection<TracedCase> cases,
                String label,
                BooleanSupplier isCalledOff,
                BiConsumer<TracedCase, Attempt> listener) {
            this.files = files;
            this.cases = cases;
            this.label = label;
            this.isCalledOff = isCalledOff;
            this.listener = listener;
            waiting = cases.stream()
                    .sorted(Comparator.comparing(traced -> traced.jvmArgs().toString()))
                    .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
        }

        /** Takes cases until none is left. One that fails after others is tried again in a new JVM. */
        void work() throws IOException {
            TracingJvm jvm = null;
            try {
                TracedCase traced = waiting.poll();
                while (traced != null && !isCalledOff.getAsBoolean()) {
                    if (jvm == null || !jvm.suits(traced)) {
                        IOUtils.closeQuietly(jvm);
                        jvm = newJvm(traced);
                    }
                    announce(traced);
                    boolean wasNew = jvm.isNew();
                    Attempt attempt = jvm.attempt(traced, means.patience(), isCalledOff);
                    if (attempt.isWorthAnotherTry() && !wasNew && !ofANewJvm.contains(attempt.failure())) {
                        jvm.retire();
                        continue;
                    }
                    if (attempt.failure().isEmpty() && attempt.madeFiles().isEmpty()) {
                        listener.accept(traced, attempt);
                    } else {
                        ofANewJvm.add(attempt.failure());
                        unsure.put(traced, attempt);
                    }
                    done.incrementAndGet();
                    traced = waiting.poll();
                }
                for (; traced != null; traced = waiting.poll()) {
                    listener.accept(traced, Attempt.CALLED_OFF);
                }
            } finally {
                IOUtils.closeQuietly(jvm);
            }
        }

        /** Traces each unsure case again with nothing beside it or left before it. Of those in a class that fail alike, one stands for all. */
        void settleTheRest() throws IOException {
            Set<Path> made = unsure.values().stream()
                    .flatMap(attempt -> attempt.madeFiles().stream())
                    .collect(Collectors.toCollection(HashSet::new));
            Map<List<String>, Attempt> failedAlone = new HashMap<>();
            for (TracedCase traced : cases.stream().filter(unsure::containsKey).toList()) {
                Attempt attempt = requireNonNull(unsure.get(traced));
                Attempt alike = failedAlone.get(List.of(traced.id().className(), attempt.failure()));
                if (alike != null) {
                    attempt = alike.isBroken() ? attempt.asBroken() : attempt;
                } else if (attempt.isWorthAnotherTry() || attempt.failure().isEmpty()) {
                    made.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
                    attempt = alone(traced);
                    made.addAll(attempt.madeFiles());
                    if (!attempt.failure().isEmpty()) {
                        failedAlone.put(List.of(traced.id().className(), attempt.failure()), attempt);
                    }
                }
                listener.accept(traced, attempt);
            }
            made.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
        }

        private Attempt alone(TracedCase traced) throws IOException {
            if (isCalledOff.getAsBoolean()) {
                return Attempt.CALLED_OFF;
            }
            means.progress()
                    .accept("[" + label + " " + cases.size() + "/" + cases.size() + ", once more alone] "
                            + traced.id().shortName());
            try (TracingJvm jvm = newJvm(traced)) {
                Attempt attempt = jvm.attempt(traced, means.patience(), isCalledOff);
                return attempt.trace() != null
                                && !attempt.failure().isEmpty()
                                && jvm.throwsInAPlainFork(traced, attempt.failure(), means.patience(), isCalledOff)
                        ? attempt.asBroken()
                        : attempt;
            }
        }

        private TracingJvm newJvm(TracedCase traced) throws IOException {
            return new TracingJvm(contents, probing, files, traced.jvmArgs(), means.scratch());
        }

        private void announce(TracedCase traced) {
            int finished = done.get();
            String left = finished == 0
                    ? "starting"
                    : "about "
                            + Quantities.format(Duration.ofSeconds(
                                    Duration.ofNanos((System.nanoTime() - start) / finished * (cases.size() - finished))
                                            .toSeconds()))
                            + " left";
            means.progress()
                    .accept("[" + label + " " + (finished + 1) + "/" + cases.size() + ", " + left + "] "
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
