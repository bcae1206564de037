package dev.tensormark.suite.capacity;

import dev.tensormark.workload.inference.PacedResult;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A paced run at one number of cameras.
 *
 * @param services one for each model
 * @param periods of the slowest model so far
 */
record Trial(List<Service> services, int periods) {

    int cameras() {
        return services.get(0).cameras();
    }

    Trial and(List<PacedResult> fork, int morePeriods) {
        return new Trial(
                IntStream.range(0, fork.size())
                        .mapToObj(i -> services.get(i).and(fork.get(i)))
                        .toList(),
                periods + morePeriods);
    }

    /** Whether no model has missed more than this share of the periods that it has in a run of this length. */
    boolean holds(double share, Duration length) {
        return services.stream()
                .allMatch(service -> service.missed()
                        <= share * length.toNanos() / service.demand().period().toNanos());
    }

    double missRate() {
        return worst(service -> service.missRate().rate());
    }

    double worst(ToDoubleFunction<Service> measure) {
        return services.stream().mapToDouble(measure).max().orElseThrow();
    }

    /** The index of the model that is nearest to its limit, or furthest past it. */
    int tightest() {
        return IntStream.range(0, services.size())
                .boxed()
                .max(Comparator.comparingDouble(i ->
                        services.get(i).pressure() + services.get(i).missRate().rate()))
                .orElseThrow();
    }
}
