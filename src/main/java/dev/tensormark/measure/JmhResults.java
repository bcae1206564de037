package dev.tensormark.measure;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.AverageTimeResult;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.IterationResultMetaData;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.SingleShotResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.WorkloadParams;

/** Regroups JMH's own results into those that JMH would have given had it run a case alone and in one go. */
public final class JmhResults {
    /** The prefix of the JVM options that make a fork take turns. They are left out of its results. */
    static final String TURN_OPTIONS = "-Dtensormark.lockstep.";

    private JmhResults() {}

    public static RunResult ofForks(CaseRecord one, List<BenchmarkResult> forks) {
        return new RunResult(params(one, forks.get(0).getParams()), forks);
    }

    /** JMH saw each turn as an iteration. This pools the last {@code timed} turns into the iterations that the case declares. */
    public static BenchmarkResult ofTurns(CaseRecord one, BenchmarkResult fork, int timed) {
        List<IterationResult> all = List.copyOf(fork.getIterationResults());
        int each = timed / one.settings().iterations();
        return new BenchmarkResult(
                fork.getParams(),
                IntStream.iterate(all.size() - timed, from -> from < all.size(), from -> from + each)
                        .mapToObj(from -> pooled(new BenchmarkResult(fork.getParams(), all.subList(from, from + each))))
                        .toList());
    }

    /** Single shots that a fixture timed, in a fork that served several cases. */
    static BenchmarkResult ofShots(BenchmarkResult fork, LongStream nanos) {
        BenchmarkParams params = fork.getParams();
        String label = fork.getPrimaryResult().getLabel();
        return new BenchmarkResult(
                params,
                nanos.mapToObj(time -> {
                            IterationResult shot = new IterationResult(
                                    params, params.getMeasurement(), new IterationResultMetaData(1, 1));
                            shot.addResult(
                                    new SingleShotResult(ResultRole.PRIMARY, label, time, 1, params.getTimeUnit()));
                            return shot;
                        })
                        .toList());
    }

    private static IterationResult pooled(BenchmarkResult turns) {
        BenchmarkParams params = turns.getParams();
        long all = 0;
        long measured = 0;
        double time = 0;
        for (IterationResult turn : turns.getIterationResults()) {
            all += turn.getMetadata().getAllOps();
            measured += turn.getMetadata().getMeasuredOps();
            time += turn.getMetadata().getMeasuredOps()
                    * turn.getPrimaryResult().getScore();
        }
        IterationResult iteration =
                new IterationResult(params, params.getMeasurement(), new IterationResultMetaData(all, measured));
        Result<?> primary = turns.getPrimaryResult();
        // A plain mean of the turns' times would give a slow turn's few calls too much weight.
        iteration.addResult(
                params.getMode() == Mode.AverageTime
                        ? new AverageTimeResult(
                                ResultRole.PRIMARY,
                                primary.getLabel(),
                                (double) measured,
                                Math.round(time * params.getTimeUnit().toNanos(1)),
                                params.getTimeUnit())
                        : primary);
        for (Result<?> secondary : turns.getSecondaryResults().values()) {
            if (!secondary.getRole().isDerivative()) {
                iteration.addResult(secondary);
            }
        }
        return iteration;
    }

    private static BenchmarkParams params(CaseRecord one, BenchmarkParams fork) {
        ForkSettings settings = one.settings();
        WorkloadParams values = new WorkloadParams();
        one.params().forEach((name, value) -> values.put(name, value, 0));
        List<String> jvmArgs = fork.getJvmArgs().stream()
                .filter(option -> !option.startsWith(TURN_OPTIONS))
                .toList();
        return new BenchmarkParams(
                fork.getBenchmark(),
                fork.generatedBenchmark(),
                fork.shouldSynchIterations(),
                fork.getThreads(),
                fork.getThreadGroups(),
                fork.getThreadGroupLabels(),
                one.forksDone(),
                fork.getWarmupForks(),
                new IterationParams(
                        IterationType.WARMUP,
                        settings.warmupIterations(),
                        ForkLauncher.time(settings.warmupMillis()),
                        fork.getWarmup().getBatchSize()),
                new IterationParams(
                        IterationType.MEASUREMENT,
                        settings.iterations(),
                        ForkLauncher.time(settings.iterationMillis()),
                        fork.getMeasurement().getBatchSize()),
                fork.getMode(),
                values,
                fork.getTimeUnit(),
                fork.getOpsPerInvocation(),
                fork.getJvm(),
                // The last ones only say where this run keeps its files.
                jvmArgs.subList(
                        0,
                        jvmArgs.size()
                                - ForkLauncher.housekeeping(Path.of(""), Path.of(""))
                                        .size()),
                fork.getJdkVersion(),
                fork.getVmName(),
                fork.getVmVersion(),
                fork.getJmhVersion(),
                fork.getTimeout());
    }
}
