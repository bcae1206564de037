package dev.tensormark.run;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.workload.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** Measures the capacity benchmark, one short fork at a time. */
final class CameraForks {
    private static final int WARM_UP_MILLIS = 400;
    private static final int PROBE_MILLIS = 900;

    private final BenchmarkListEntry benchmark;
    private final ForkLauncher launcher;
    private final Interruption interruption;

    /** How long the last and the average camera waited in one period. */
    record Wait(double last, double mean) {}

    /** One call on each stream, back to back. */
    record Probe(double seconds, Map<String, Object> facts) {}

    CameraForks(BenchmarkListEntry benchmark, ForkLauncher launcher, Interruption interruption) {
        this.benchmark = benchmark;
        this.launcher = launcher;
        this.interruption = interruption;
    }

    /** @throws UnavailableException if the setting cannot run */
    Probe probe(CameraSetting setting) {
        ForkOutcome.Measured measured =
                launch(setting.params(setting.batch() * setting.streams(), 0), 1, PROBE_MILLIS, List.of());
        return new Probe(
                measured.result().getPrimaryResult().getStatistics().getPercentile(50) / 1e3, measured.facts());
    }

    /** About so many periods; fewer if the rounds overrun. */
    List<Wait> paced(CameraSetting setting, int cameras, Duration period, int periods) {
        long millis = period.toMillis();
        ForkOutcome.Measured measured = launch(
                setting.params(cameras, millis),
                0,
                Math.max(1, millis * periods - millis / 2),
                List.of("-D" + Capacity.PUBLISH_WAITS + "=true"));
        return Stream.of(StringUtils.split(String.valueOf(measured.facts().get(Capacity.WAITS))))
                .limit(periods)
                .map(wait -> new Wait(
                        Double.parseDouble(StringUtils.substringBefore(wait, '/')),
                        Double.parseDouble(StringUtils.substringAfter(wait, '/'))))
                .toList();
    }

    private ForkOutcome.Measured launch(Map<String, String> params, int warmUps, long millis, List<String> jvmArgs) {
        long timeout = Catalog.annotatedSettings(benchmark).timeoutMillis();
        ForkSettings settings =
                new ForkSettings(1, warmUps, WARM_UP_MILLIS, 1, millis, timeout + 3 * millis, List.of(), jvmArgs);
        try {
            ForkOutcome outcome = launcher.launch(CaseRecord.pending(Catalog.id(benchmark, params), settings));
            if (outcome instanceof ForkOutcome.Measured measured) {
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
