package dev.tensormark.suite.capacity;

import dev.tensormark.common.facts.PacedFacts;
import dev.tensormark.stats.MissRate;
import dev.tensormark.stats.Percentiles;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one model was served at one number of cameras, over the forks of a paced run. */
record Service(Demand demand, CameraSetting setting, int cameras, List<PacedFacts> forks) {

    Service and(PacedFacts fork) {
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
        return mean(PacedFacts::busy);
    }

    double cpuShare() {
        return mean(PacedFacts::cpuShare);
    }

    /** A slow period's longest wait, as a share of the deadline. */
    double lateness() {
        double[] sorted = sortedMillis();
        return sorted[(int) (0.9 * (sorted.length - 1))] / demand.deadline().toMillis();
    }

    /** 1 where it just copes. */
    double pressure() {
        return Math.max(lateness(), busy());
    }

    CapacityAnswer.Paced toPaced() {
        double[] sorted = sortedMillis();
        long[] ones = LongStream.generate(() -> 1).limit(sorted.length).toArray();
        Map<String, Double> last = new LinkedHashMap<>();
        IntStream.of(50, 95, 99)
                .filter(percent -> sorted.length >= Percentiles.samplesNeeded(percent))
                .forEach(percent -> last.put("p" + percent, Percentiles.of(percent, sorted, ones)));
        last.put("max", sorted[sorted.length - 1]);
        return new CapacityAnswer.Paced(
                cameras,
                sorted.length,
                (int) missed(),
                last,
                forks.stream()
                        .flatMap(PacedFacts::periods)
                        .mapToDouble(wait -> wait.mean() * 1e3)
                        .average()
                        .orElseThrow());
    }

    private List<Boolean> misses() {
        return forks.stream()
                .flatMap(fork -> fork.misses(demand.period(), demand.deadline()).stream())
                .toList();
    }

    private double[] sortedMillis() {
        return forks.stream()
                .flatMap(PacedFacts::periods)
                .mapToDouble(wait -> wait.last() * 1e3)
                .sorted()
                .toArray();
    }

    private double mean(Function<PacedFacts, @Nullable Double> value) {
        return forks.stream()
                .map(value)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
    }
}
