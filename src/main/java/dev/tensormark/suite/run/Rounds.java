package dev.tensormark.suite.run;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.ForkOutcome;
import dev.tensormark.measure.HostJvm;
import dev.tensormark.measure.SharedFork;
import dev.tensormark.measure.turns.Rivals;
import dev.tensormark.plan.Catalog;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.serve.machine.Host;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;

/** Launches the forks of a lineup in the way that suits it, and owns whatever that needs. */
final class Rounds implements AutoCloseable {
    private final Catalog catalog = new Catalog();
    private final RunFolder folder;
    private final ForkLauncher launcher;
    private @Nullable Rivals rivals;

    Rounds(RunFolder folder, HostJvm host) throws IOException {
        this.folder = folder;
        launcher = new ForkLauncher(folder, host);
    }

    Lineup lineup(int index, List<CaseRecord> cases) {
        return Lineup.around(index, cases, needs(cases.get(index)), Host.freeMemoryBytes());
    }

    /** The outcomes by case. Either all are measured, or only those that failed have one. */
    Map<Integer, ForkOutcome> launch(Lineup lineup, List<CaseRecord> cases) throws IOException {
        List<Integer> indexes = lineup.all();
        List<CaseRecord> some = indexes.stream().map(cases::get).toList();
        Map<Integer, ForkOutcome> outcomes = new LinkedHashMap<>();
        if (some.size() == 1) {
            outcomes.put(indexes.get(0), launcher.launch(some.get(0)));
        } else if (lineup.sharedParameter() != null) {
            List<ForkOutcome> shared = SharedFork.launch(launcher, some, lineup.sharedParameter());
            IntStream.range(0, some.size()).forEach(i -> outcomes.put(indexes.get(i), shared.get(i)));
        } else {
            rivals = rivals == null ? new Rivals(folder) : rivals;
            rivals.launch(some, needs(some.get(0)).timesItsSetUp())
                    .forEach((position, outcome) -> outcomes.put(indexes.get(position), outcome));
        }
        return outcomes;
    }

    /**
     * What a measured case adds to its {@link CaseRecord.Rival}: one cost for a fork of its own, and one for each shot of a
     * shared fork. Each is set against that of the lineup's first case, which keeps what it had if it is a pacer.
     */
    static List<Double> costs(int index, Lineup lineup, Map<Integer, ForkOutcome> outcomes, List<CaseRecord> cases) {
        int first = lineup.all().get(0);
        double[] own = costs(outcomes.get(index), lineup);
        double[] scale = costs(outcomes.get(first), lineup);
        List<Double> earlier = requireNonNull(cases.get(first).rival()).costs();
        int from = requireNonNull(cases.get(index).rival()).costs().size();
        return IntStream.range(0, own.length)
                .mapToObj(i -> own[i]
                        / scale[i]
                        * (lineup.pacer() == null || from + i >= earlier.size() ? 1 : earlier.get(from + i)))
                .toList();
    }

    private static double[] costs(@Nullable ForkOutcome outcome, Lineup lineup) {
        BenchmarkResult fork = ((ForkOutcome.Measured) requireNonNull(outcome)).result();
        ScoreUnit unit = ScoreUnit.parse(fork.getScoreUnit()).orElseThrow();
        DoubleStream scores = lineup.sharedParameter() == null
                ? DoubleStream.of(fork.getPrimaryResult().getScore())
                : fork.getIterationResults().stream()
                        .mapToDouble(shot -> shot.getPrimaryResult().getScore());
        return scores.map(unit::toCost).toArray();
    }

    private ForkNeeds needs(CaseRecord planned) {
        return ForkNeeds.of(catalog.preflight(planned.id().className()));
    }

    @Override
    public void close() {
        if (rivals != null) {
            rivals.close();
        }
        launcher.close();
    }
}
