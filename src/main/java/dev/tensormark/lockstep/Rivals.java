package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Scratch;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.measure.ForkOutcome;
import dev.tensormark.measure.JmhResults;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Load;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/** Runs one fork of each of several of this jar's cases in lockstep, and gives JMH's results as if each had run alone. */
public final class Rivals implements AutoCloseable {
    private static final String ROLE = "rival";

    private final RunFolder folder;
    private final Scratch scratch = new Scratch();
    private final Heat.Machine machine = Heat.Machine.real();

    /** As under JMH itself, a fork inherits this JVM's options. */
    private final List<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments();

    /** They outlive their forks, since starting one takes as long as a short case. */
    private final List<SideProcess> hosts = new ArrayList<>();

    public Rivals(RunFolder folder) throws IOException {
        this.folder = folder;
    }

    /**
     * The outcomes by the cases' positions. If one case fails there is only its outcome, and the others must run again.
     *
     * @param alone whether their fixtures time their own set-up, so that no two may set up at once
     */
    public Map<Integer, ForkOutcome> launch(List<CaseRecord> cases, boolean alone) throws IOException {
        try {
            startHosts(cases.size());
            List<Seat> seats = new ArrayList<>();
            for (int i = 0; i < cases.size(); i++) {
                seats.add(seat(i, cases.get(i)));
            }
            // Going first has a small effect of its own.
            Collections.rotate(seats, cases.get(cases.size() - 1).forksDone());
            boolean profiled = cases.stream()
                    .flatMap(one -> one.settings().profilers().stream())
                    .anyMatch(profiler -> profiler.matches("gc(:.*)?|.*GCProfiler.*"));
            int turns = new Heat(seats, new Pace(null, null), machine).runAsDeclared(alone, profiled);
            Load load = machine.meter().take();
            Map<Integer, ForkOutcome> outcomes = new TreeMap<>();
            for (int i = 0; i < cases.size(); i++) {
                Kept kept = read(i, cases.get(i));
                BenchmarkResult fork = ((RunResult) requireNonNull(kept.outcome))
                        .getBenchmarkResults()
                        .iterator()
                        .next();
                outcomes.put(
                        i,
                        new ForkOutcome.Measured(
                                JmhResults.ofTurns(cases.get(i), fork, turns),
                                FixtureFacts.foundIn(kept.printed),
                                load));
            }
            return outcomes;
        } catch (SideFailure failure) {
            // The others are waiting for a turn that will not come.
            closeHosts();
            machine.meter().take();
            int failed = Integer.parseInt(failure.role.substring(ROLE.length()));
            return Map.of(failed, explain(failure, failed, cases.get(failed)));
        }
    }

    /** What a host saved of its fork: JMH's result or exception, or null if there was neither. */
    private record Kept(String printed, @Nullable Object outcome) {}

    private void startHosts(int count) throws IOException, SideFailure {
        if (!hosts.stream().allMatch(SideProcess::isAlive)) {
            closeHosts();
        }
        int running = hosts.size();
        for (int i = 0; i < count; i++) {
            Files.deleteIfExists(file(i));
            if (i >= running) {
                hosts.add(new SideProcess(ROLE + i, Side.ofThisJar(), scratch, new Pace(null, null).patience()));
            }
        }
        for (SideProcess started : hosts.subList(running, hosts.size())) {
            started.awaitList();
        }
    }

    private Seat seat(int position, CaseRecord one) throws SideFailure {
        SideProcess host = hosts.get(position);
        host.keep(one, file(position), folder.path());
        return new Seat(
                host,
                one.id(),
                Stream.concat(inherited.stream(), one.settings().jvmArgs().stream())
                        .toList(),
                host.declared(one.id()).under(one.settings()),
                false,
                false);
    }

    private ForkOutcome explain(SideFailure failure, int position, CaseRecord one) throws IOException {
        if (failure.kind == SideFailure.Kind.HUNG) {
            return ForkOutcome.Unmeasured.hung(one);
        }
        Kept kept = Files.exists(file(position)) ? read(position, one) : new Kept("", null);
        return kept.outcome instanceof RunnerException thrown
                ? ForkOutcome.Unmeasured.of(thrown, kept.printed)
                : ForkOutcome.Unmeasured.cutShort(
                        String.valueOf(failure.getMessage()).replace(failure.role + " side", "fork"));
    }

    /** Also enters it in the log. */
    private Kept read(int position, CaseRecord one) throws IOException {
        Kept kept;
        try {
            Object[] parts = SerializationUtils.deserialize(Files.readAllBytes(file(position)));
            kept = new Kept((String) parts[0], parts[1]);
        } catch (SerializationException hostWasKilled) {
            kept = new Kept("", null);
        }
        folder.appendToLog(String.join(
                System.lineSeparator(),
                "# Benchmark: " + one.benchmark(),
                "# Parameters: " + one.params(),
                "# Fork " + (one.forksDone() + 1) + ", in turn with its rivals",
                kept.printed,
                kept.outcome instanceof Throwable thrown ? ExceptionUtils.getStackTrace(thrown) : ""));
        return kept;
    }

    private Path file(int position) {
        return scratch.path().resolve(ROLE + position + ".ser");
    }

    private void closeHosts() {
        hosts.forEach(SideProcess::close);
        hosts.clear();
    }

    @Override
    public void close() {
        closeHosts();
        scratch.close();
    }
}
