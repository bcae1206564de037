package dev.tensormark.capacity;

import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.workload.facts.PacedFacts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Holds a setting to the budget in paced runs, since an engine that has been idle is slower than one in a tight loop. It
 * steps down until a whole run passes.
 */
final class Confirmation {
    /** The answer should hold in 95% of another run's periods, so this run may miss far fewer. */
    private static final double MISSES_ALLOWED = 0.02;

    private static final double MISSES_ALLOWED_IN_A_CHECK = 0.05;

    /** A slow period should use this share of the budget, which leaves room for the machine's drift. */
    private static final double AIM = 0.85;

    private static final double FIRST_SHARE_OF_ESTIMATE = 0.65;
    private static final int FORKS = 4;
    private static final int MAX_CAMERAS = 10_000_000;

    private final CameraSetting best;
    private final boolean anyBatch;
    private final CapacityRequest request;
    private final PacedRun pacedRun;
    private final Consumer<String> progress;

    interface PacedRun {
        List<PacedFacts.Wait> measure(CameraSetting setting, int cameras, Duration period, int periods);
    }

    record Outcome(CameraSetting setting, CapacityAnswer.Paced paced, boolean met) {}

    Confirmation(
            CameraSetting best,
            boolean anyBatch,
            CapacityRequest request,
            PacedRun pacedRun,
            Consumer<String> progress) {
        this.best = best;
        this.anyBatch = anyBatch;
        this.request = request;
        this.pacedRun = pacedRun;
        this.progress = progress;
    }

    /** A run at one number of cameras, which ends early once too many periods have missed. */
    Outcome check(int cameras) {
        List<PacedFacts.Wait> waits = new ArrayList<>();
        double allowed = MISSES_ALLOWED_IN_A_CHECK * request.periods();
        while (waits.size() < request.periods() && missed(waits) <= allowed) {
            addFork(cameras, waits);
        }
        return outcome(cameras, waits, missed(waits) <= allowed);
    }

    Outcome findMost(double estimate) {
        int cameras = wholeCalls(estimate * FIRST_SHARE_OF_ESTIMATE);
        int raisesLeft = 2;
        List<PacedFacts.Wait> waits = new ArrayList<>();
        while (waits.size() < request.periods()) {
            boolean firstFork = waits.isEmpty();
            addFork(cameras, waits);
            double[] sorted =
                    waits.stream().mapToDouble(PacedFacts.Wait::last).sorted().toArray();
            double slow = sorted[(int) (0.9 * (sorted.length - 1))];
            int fitting = wholeCalls(cameras * AIM * request.limitSeconds() / slow);
            if (missed(waits) > MISSES_ALLOWED * request.periods()) {
                if (cameras == 1) {
                    return outcome(cameras, waits, false);
                }
                cameras = Math.min(fitting, wholeCalls(0.88 * cameras));
                raisesLeft = 0;
                waits.clear();
            } else if (firstFork && raisesLeft > 0 && missed(waits) == 0 && fitting > 1.15 * cameras) {
                cameras = fitting;
                raisesLeft--;
                waits.clear();
            }
        }
        return outcome(cameras, waits, true);
    }

    /** Each JVM has a speed of its own, so a run takes several. */
    private void addFork(int cameras, List<PacedFacts.Wait> waits) {
        int periods = Math.min(request.periods() - waits.size(), (request.periods() - 1) / FORKS + 1);
        CameraSetting setting = settingFor(cameras);
        progress.accept("Pacing " + cameras + " cameras on " + setting + ": periods " + (waits.size() + 1) + " to "
                + (waits.size() + periods) + " of " + request.periods());
        waits.addAll(pacedRun.measure(setting, cameras, request.period(), periods));
    }

    /** Trims a free batch so that every stream makes the same number of full calls. */
    private CameraSetting settingFor(int cameras) {
        if (!anyBatch) {
            return best;
        }
        int streams = Math.min(best.streams(), cameras);
        int calls = streams * ((cameras - 1) / (streams * best.batch()) + 1);
        return new CameraSetting(best.model(), (cameras - 1) / calls + 1, best.threads(), streams);
    }

    /** Rounds down to where the last calls are full, and never below 1. */
    private int wholeCalls(double cameras) {
        int most = (int) Math.max(1, Math.min(MAX_CAMERAS, cameras));
        int unit = best.streams() * (anyBatch ? (most - 1) / (best.streams() * best.batch()) + 1 : best.batch());
        return most < unit ? most : most / unit * unit;
    }

    private long missed(List<PacedFacts.Wait> waits) {
        return waits.stream()
                .filter(wait -> wait.last() > request.limitSeconds())
                .count();
    }

    private Outcome outcome(int cameras, List<PacedFacts.Wait> waits, boolean met) {
        double[] sorted =
                waits.stream().mapToDouble(wait -> wait.last() * 1e3).sorted().toArray();
        long[] ones = LongStream.generate(() -> 1).limit(sorted.length).toArray();
        Map<String, Double> last = new LinkedHashMap<>();
        IntStream.of(50, 95, 99)
                .filter(percent -> sorted.length >= Percentiles.samplesNeeded(percent))
                .forEach(percent -> last.put("p" + percent, Percentiles.of(percent, sorted, ones)));
        last.put("max", sorted[sorted.length - 1]);
        double mean =
                waits.stream().mapToDouble(wait -> wait.mean() * 1e3).average().orElseThrow();
        return new Outcome(
                settingFor(cameras),
                new CapacityAnswer.Paced(cameras, waits.size(), (int) missed(waits), last, mean),
                met);
    }
}
