package dev.tensormark.suite.capacity;

import dev.tensormark.stats.MissRate;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How one model was served at one number of cameras, over the forks of a paced run. */
record Service(Demand demand, CameraSetting setting, int cameras, List<PacedResult> forks) {

    CameraBox.Model model() {
        return new CameraBox.Model(setting.params(cameras, Duration.ZERO), demand.period(), demand.deadline());
    }

    Service and(PacedResult fork) {
        return new Service(
                demand,
                setting,
                cameras,
                Stream.concat(forks.stream(), Stream.of(fork)).toList());
    }

    long missed() {
        return Collections.frequency(misses(), true);
    }

    MissRate missRate() {
        return MissRate.of(misses(), (int) Math.max(1, Duration.ofSeconds(1).dividedBy(demand.period())));
    }

    boolean queueGrew() {
        return demand.queue() && forks.stream().anyMatch(fork -> fork.queueGrows(demand.period()));
    }

    double busy() {
        return forks.stream().mapToDouble(PacedResult::busy).average().orElse(0);
    }

    double cpuShare() {
        return forks.stream().mapToDouble(PacedResult::cpuShare).average().orElse(0);
    }

    /** A slow period's longest wait, as a share of the deadline. */
    double lateness() {
        double[] sorted = sortedMillis();
        return sorted[(int) (0.9 * (sorted.length - 1))] / (demand.deadline().toNanos() / 1e6);
    }

    /** The larger of its lateness and how busy its streams are. At 1 the model only just keeps up. */
    double pressure() {
        return Math.max(lateness(), busy());
    }

    CapacityAnswer.Paced toPaced() {
        double[] sorted = sortedMillis();

        Map<String, Double> last = new LinkedHashMap<>();
        IntStream.of(50, 95, 99)
                .filter(percent -> sorted.length >= Percentiles.samplesNeeded(percent))
                .forEach(percent -> last.put("p" + percent, Percentiles.of(percent, sorted)));
        last.put("max", sorted[sorted.length - 1]);
        return new CapacityAnswer.Paced(
                cameras,
                sorted.length,
                (int) missed(),
                last,
                waits().mapToDouble(wait -> wait.mean() * 1e3).average().orElseThrow());
    }

    private Stream<PacedResult.Wait> waits() {
        return forks.stream().flatMap(fork -> fork.periods().stream());
    }

    private List<Boolean> misses() {
        return forks.stream()
                .flatMap(fork -> fork.misses(demand.period(), demand.deadline()).stream())
                .toList();
    }

    private double[] sortedMillis() {
        return waits().mapToDouble(wait -> wait.last() * 1e3).sorted().toArray();
    }
}
