package dev.tensormark.suite.capacity;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.PacedFacts;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.ForkOutcome;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.Load;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Measures the camera benchmarks, one short fork at a time. */
final class CameraForks {
    static final String BENCHMARK = "CameraCapacityBenchmark.serve";

    static final String BOX = "CameraBoxBenchmark.serve";
    private static final int WARM_UP_MILLIS = 400;
    private static final int PROBE_MILLIS = 900;

    private final Listed benchmark;
    private final Listed box;
    private final Path loadFile;
    private final long timeout;
    private final ForkLauncher launcher;
    private final Interruption interruption;
    private @Nullable Load load;

    /** One call on each stream, back to back. */
    record Probe(double seconds, Map<String, Object> stored) {
        InferenceFacts facts() {
            return InferenceFacts.of(stored);
        }
    }

    /** The load of each paced fork is written to the file. */
    CameraForks(Catalog catalog, Path loadFile, ForkLauncher launcher, Interruption interruption) {
        benchmark = benchmarkIn(catalog);
        box = find(catalog, BOX);
        this.loadFile = loadFile;
        timeout = catalog.annotatedSettings(benchmark.id(Map.of())).timeoutMillis();
        this.launcher = launcher;
        this.interruption = interruption;
    }

    static Listed benchmarkIn(Catalog catalog) {
        return find(catalog, BENCHMARK);
    }

    private static Listed find(Catalog catalog, String name) {
        return catalog.all().stream()
                .filter(one -> one.benchmark().endsWith("." + name))
                .findFirst()
                .orElseThrow();
    }

    /** @throws UnavailableException if the setting cannot run */
    Probe probe(CameraSetting setting) {
        ForkOutcome.Measured measured = launch(
                benchmark.id(setting.params(setting.batch() * setting.streams(), 0)),
                new ForkSettings(1, 1, WARM_UP_MILLIS, 1, PROBE_MILLIS, timeout, List.of(), List.of()));
        return new Probe(
                measured.result().getPrimaryResult().getStatistics().getPercentile(50) / 1e3, measured.facts());
    }

    /** What each model of a settled load saw. */
    List<PacedFacts> paced(BoxLoad settled, int cameras, Duration length) {
        try {
            AtomicFiles.write(loadFile, LoadFile.toJson(settled));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Duration overrun = settled.models().stream().map(Demand::deadline).reduce(length, Duration::plus);
        Map<String, Object> facts = launch(
                        box.id(Map.of(
                                "load",
                                loadFile.toString(),
                                "cameras",
                                String.valueOf(cameras),
                                "pacedMillis",
                                String.valueOf(length.toMillis()))),
                        new ForkSettings(
                                1,
                                0,
                                0,
                                1,
                                1,
                                timeout + 3 * overrun.toMillis(),
                                List.of(),
                                List.of("-D" + PacedFacts.PROPERTY + "=true")))
                .facts();
        return IntStream.range(0, settled.models().size())
                .mapToObj(i -> {
                    Map<String, Object> own = new HashMap<>();
                    facts.forEach((name, value) -> own.put(Strings.CS.removeEnd(name, PacedFacts.suffix(i)), value));
                    return Facts.read(own, PacedFacts.class);
                })
                .toList();
    }

    /** Over every fork so far. */
    @Nullable
    Load load() {
        return load;
    }

    private ForkOutcome.Measured launch(CaseId id, ForkSettings settings) {
        try {
            CaseRecord one = CaseRecord.pending(id, settings);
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
