package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.ForkOutcome;
import dev.tensormark.measure.HostJvm;
import dev.tensormark.measure.JmhLock;
import dev.tensormark.measure.TaskFork;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.Load;
import dev.tensormark.result.RunFolder;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Runs the forks of a capacity search, one at a time. */
final class CameraForks {
    static final String BENCHMARK = "CameraCapacityBenchmark.serve";

    private static final int WARM_UP_MILLIS = 400;
    private static final int PROBE_MILLIS = 900;
    private static final Duration TIME_TO_LOAD = Duration.ofMinutes(2);

    private final Listed benchmark = benchmark();
    private final ForkLauncher launcher;
    private final Interruption interruption;
    private @Nullable Load load;

    /** One call on each stream, back to back. */
    record Probe(double seconds, Map<String, Object> stored) implements Serializable {
        InferenceFacts facts() {
            return InferenceFacts.of(stored);
        }

        /** A copy without the times of this one fork's start, which say nothing of the paced run. */
        Map<String, Object> factsForAnAnswer() {
            Map<String, Object> facts = new TreeMap<>(stored);
            facts.keySet().removeAll(Set.of("maxLoadSeconds", "maxFirstCallSeconds"));
            return facts;
        }
    }

    private CameraForks(ForkLauncher launcher, Interruption interruption) {
        this.launcher = launcher;
        this.interruption = interruption;
    }

    static Listed benchmark() {
        return new Catalog().named(BENCHMARK);
    }

    /** The search's answer, or nothing after an interruption. JMH's log is added to that in the folder. */
    static <T> Optional<T> run(Path folder, HostJvm host, Function<CameraForks, T> search) throws IOException {
        JmhLock lock = new JmhLock();
        try (lock;
                ForkLauncher launcher = new ForkLauncher(new RunFolder(folder), host)) {
            AtomicFiles.checkWritable(folder);
            return Optional.of(search.apply(new CameraForks(launcher, host)));
        } catch (CancellationException interrupted) {
            return Optional.empty();
        }
    }

    /** As {@link #probe}, through a shared model that gathers the batches itself. */
    Probe probeShared(CameraSetting setting) {
        Probe request = launch(new RateTasks.Probe(setting.sharedParams()), TIME_TO_LOAD);
        return new Probe(request.seconds * setting.batch() * setting.streams(), request.stored);
    }

    /** @throws UnavailableException if the setting cannot run */
    Probe probe(CameraSetting setting) {
        CaseRecord probe = CaseRecord.pending(
                benchmark.id(setting.fullParams()),
                new ForkSettings(
                        1,
                        1,
                        WARM_UP_MILLIS,
                        1,
                        PROBE_MILLIS,
                        TIME_TO_LOAD.toMillis(),
                        List.of(),
                        List.of(),
                        List.of(),
                        0));
        for (boolean retried = false; ; retried = true) {
            ForkOutcome outcome = Uncheck.get(() -> launcher.launch(probe));
            if (outcome instanceof ForkOutcome.Measured measured) {
                load = Load.sum(load, measured.load());
                return new Probe(
                        measured.result().getPrimaryResult().getStatistics().getPercentile(50) / 1e3, measured.facts());
            }
            throwUnlessWorthRetrying((ForkOutcome.Unmeasured) outcome, retried);
        }
    }

    /** @throws UnavailableException if the fork fails */
    List<PacedResult> pace(PacedRun run) {
        Duration overrun = run.models().stream().map(CameraBox.Model::deadline).reduce(run.length(), Duration::plus);
        return launch(run, overrun.multipliedBy(3));
    }

    /**
     * @param limit for the work after loading
     * @throws UnavailableException if the fork fails
     */
    <T> T launch(TaskFork.Task<T> task, Duration limit) {
        for (boolean retried = false; ; retried = true) {
            TaskFork.Reply<T> reply = Uncheck.get(() -> launcher.launch(task, TIME_TO_LOAD.plus(limit)));
            if (reply.result() != null) {
                load = Load.sum(load, reply.load());
                return reply.result();
            }
            throwUnlessWorthRetrying(requireNonNull(reply.failure()), retried);
        }
    }

    /** What else the machine was doing, over every fork so far. */
    @Nullable
    Load load() {
        return load;
    }

    private void throwUnlessWorthRetrying(ForkOutcome.Unmeasured failure, boolean retried) {
        if (interruption.wasTheCause()) {
            throw new CancellationException();
        }
        if (retried || !failure.mayPass()) {
            throw new UnavailableException(failure.reason());
        }
    }
}
