package dev.tensormark.suite.capacity;

import dev.tensormark.result.Outcome;
import dev.tensormark.stats.MissRate;
import dev.tensormark.stats.Percentiles;
import java.io.Serializable;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Requests that arrived at random, in one fork or in several.
 *
 * @param rate requests a second
 * @param millis from when each was due until its answer, in their order; infinite for one that was refused
 * @param mostPerSecond what each fork answered when it was kept busy
 */
record RateTrial(double rate, List<Double> millis, List<Double> mostPerSecond) implements Serializable {
    /** A p99 lets so many be late. */
    static final double MISSES_ALLOWED = 0.01;

    static RateTrial of(double rate, double[] millis, double mostPerSecond) {
        return new RateTrial(rate, DoubleStream.of(millis).boxed().toList(), List.of(mostPerSecond));
    }

    RateTrial and(RateTrial fork) {
        return new RateTrial(
                rate,
                Stream.concat(millis.stream(), fork.millis.stream()).toList(),
                Stream.concat(mostPerSecond.stream(), fork.mostPerSecond.stream())
                        .toList());
    }

    double percentile(double percent) {
        double[] sorted =
                millis.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        return Percentiles.of(percent, sorted);
    }

    long missed(double budgetMillis) {
        return millis.stream().filter(wait -> wait > budgetMillis).count();
    }

    MissRate missRate(double budgetMillis) {
        return MissRate.of(millis.stream().map(wait -> wait > budgetMillis).toList(), (int) Math.ceil(rate));
    }

    /** Requests come faster than it can answer them, so its queue would pass any budget in the end. */
    boolean isOverloaded() {
        return rate
                >= mostPerSecond.stream()
                        .mapToDouble(Double::doubleValue)
                        .average()
                        .orElseThrow();
    }

    /** Only a whole interval within the allowed misses clears a rate. */
    Outcome outcome(double budgetMillis) {
        MissRate misses = missRate(budgetMillis);
        if (isOverloaded() || misses.low() > MISSES_ALLOWED) {
            return Outcome.Decided.FAILED;
        }
        return misses.high() <= MISSES_ALLOWED ? Outcome.Decided.CLEARED : Outcome.NotChecked.SUSPECT;
    }
}
