package dev.tensormark.measure.turns;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    private final Machine machine = Machine.real();

    /** As under JMH itself, a fork inherits this JVM's options. */
    private final List<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments();

    /** Hosts are reused for later forks, since starting a host takes as long as a short case. */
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
            List<ForkSpec> specs = new ArrayList<>();
            for (int i = 0; i < cases.size(); i++) {
                specs.add(spec(i, cases.get(i)));
            }
            // Going first has a small effect of its own.
            Collections.rotate(specs, cases.get(cases.size() - 1).forksDone());
            boolean profiled = cases.stream()
                    .flatMap(rival -> rival.settings().profilers().stream())
                    .anyMatch(profiler -> profiler.matches("gc(:.*)?|.*GCProfiler.*"));
            int turns = new DeclaredRound(specs, machine, alone, profiled).run();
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
            machine.meter().take();
            int failed = Integer.parseInt(failure.role.substring(ROLE.length()));
            try {
                return Map.of(failed, explain(failure, failed, cases.get(failed)));
            } finally {
                // The others are waiting for a turn that will not come.
                closeHosts();
            }
        }
    }

    /** What a host saved of its fork: JMH's result or exception, or null if there was neither. */
    private record Kept(String printed, @Nullable Object outcome) {}

    private void startHosts(int count) throws IOException, SideFailure {
        if (!hosts.stream().allMatch(SideProcess::isAlive)) {
            closeHosts();
        }
        int running = hosts.size();
        for (int i = running; i < count; i++) {
            hosts.add(new SideProcess(ROLE + i, Side.ofThisJar(), scratch, new TimeLimits(null, null).patience()));
        }
        for (SideProcess started : hosts.subList(running, hosts.size())) {
            started.awaitList();
        }
    }

    private ForkSpec spec(int position, CaseRecord rival) throws SideFailure {
        SideProcess host = hosts.get(position);
        host.keep(rival, folder.path());
        return new ForkSpec(
                host,
                rival.id(),
                Stream.concat(inherited.stream(), rival.settings().allJvmArgs().stream())
                        .toList(),
                host.declared(rival.id()).under(rival.settings()),
                false,
                false,
                false);
    }

    private ForkOutcome explain(SideFailure failure, int position, CaseRecord rival) throws IOException {
        if (failure.kind == SideFailure.Kind.HUNG) {
            return ForkOutcome.Unmeasured.hung(rival);
        }
        Kept kept = read(position, rival);
        return kept.outcome instanceof RunnerException thrown
                ? ForkOutcome.Unmeasured.of(thrown, kept.printed)
                : ForkOutcome.Unmeasured.cutShort(
                        String.valueOf(failure.getMessage()).replace(failure.role + " side", "fork"));
    }

    /** Reads what the host saved of its fork, and appends the fork's output to the run's log. */
    private Kept read(int position, CaseRecord rival) throws IOException {
        Kept kept = hosts.get(position)
                .ended()
                .map(end -> new Kept(end.printed, SerializationUtils.deserialize(requireNonNull(end.result))))
                .orElse(new Kept("", null));
        folder.appendToLog(String.join(
                System.lineSeparator(),
                "# Benchmark: " + rival.benchmark(),
                "# Parameters: " + rival.params(),
                "# Fork " + (rival.forksDone() + 1) + ", in alternation with the cases that it is compared with",
                kept.printed,
                kept.outcome instanceof Throwable thrown ? ExceptionUtils.getStackTrace(thrown) : ""));
        return kept;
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
