package dev.tensormark.capacity;

import dev.tensormark.fork.ForkLauncher;
import dev.tensormark.fork.ForkOutcome;
import dev.tensormark.fork.Interruption;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.Load;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.facts.Facts;
import dev.tensormark.workload.facts.InferenceFacts;
import dev.tensormark.workload.facts.PacedFacts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Measures the capacity benchmark, one short fork at a time. */
final class CameraForks {
    static final String BENCHMARK = "CameraCapacityBenchmark.serve";

    private static final int WARM_UP_MILLIS = 400;
    private static final int PROBE_MILLIS = 900;

    private final Listed benchmark;
    private final long timeout;
    private final ForkLauncher launcher;
    private final Interruption interruption;
    private @Nullable Load load;

    /** One call on each stream, back to back. */
    record Probe(double seconds, InferenceFacts facts) {}

    CameraForks(Catalog catalog, ForkLauncher launcher, Interruption interruption) {
        benchmark = benchmarkIn(catalog);
        timeout = catalog.annotatedSettings(benchmark.id(Map.of())).timeoutMillis();
        this.launcher = launcher;
        this.interruption = interruption;
    }

    static Listed benchmarkIn(Catalog catalog) {
        return catalog.all().stream()
                .filter(one -> one.benchmark().endsWith("." + BENCHMARK))
                .findFirst()
                .orElseThrow();
    }

    /** @throws UnavailableException if the setting cannot run */
    Probe probe(CameraSetting setting) {
        ForkOutcome.Measured measured =
                launch(setting.params(setting.batch() * setting.streams(), 0), 1, PROBE_MILLIS, List.of());
        return new Probe(
                measured.result().getPrimaryResult().getStatistics().getPercentile(50) / 1e3,
                InferenceFacts.of(measured.facts()));
    }

    /** About so many periods; fewer if the rounds overrun. */
    List<PacedFacts.Wait> paced(CameraSetting setting, int cameras, Duration period, int periods) {
        long millis = period.toMillis();
        ForkOutcome.Measured measured = launch(
                setting.params(cameras, millis),
                0,
                Math.max(1, millis * periods - millis / 2),
                List.of("-D" + PacedFacts.PROPERTY + "=true"));
        return Facts.read(measured.facts(), PacedFacts.class)
                .periods()
                .limit(periods)
                .toList();
    }

    /** Over every fork so far. */
    @Nullable
    Load load() {
        return load;
    }

    private ForkOutcome.Measured launch(Map<String, String> params, int warmUps, long millis, List<String> jvmArgs) {

        ForkSettings settings =
                new ForkSettings(1, warmUps, WARM_UP_MILLIS, 1, millis, timeout + 3 * millis, List.of(), jvmArgs);
        try {
            CaseRecord one = CaseRecord.pending(benchmark.id(params), settings);
            ForkOutcome outcome = launcher.launch(one);
            if (outcome instanceof ForkOutcome.Unmeasured lost && lost.mayPass() && !interruption.wasTheCause()) {
                outcome = launcher.launch(one);
            }
            if (outcome instanceof ForkOutcome.Measured measured) {
                load = Load.sum(load, measured.load());
                return measured;
            }
            throw interruption.wasTheCause()
                    ? new CancellationException()
                    : new UnavailableException(((ForkOutcome.Unmeasured) outcome).reason());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
