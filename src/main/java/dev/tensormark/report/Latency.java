package dev.tensormark.report;

import dev.tensormark.result.Histogram;
import dev.tensormark.stats.Percentiles;
import java.util.List;

/** Percentiles of a case's single calls, in the unit of its score. */
record Latency(long samples, double p50, double p95, double p99) {
    static final List<Integer> PERCENTS = List.of(50, 95, 99);

    static Latency of(Histogram calls) {
        double[] values = calls.values();
        long[] counts = calls.counts();
        return new Latency(
                calls.total(),
                Percentiles.of(50, values, counts),
                Percentiles.of(95, values, counts),
                Percentiles.of(99, values, counts));
    }

    double at(int percent) {
        return switch (percent) {
            case 50 -> p50;
            case 95 -> p95;
            case 99 -> p99;
            default -> throw new IllegalArgumentException("No p" + percent + " is kept.");
        };
    }

    boolean hasTooFewFor(int percent) {
        return samples < Percentiles.samplesNeeded(percent);
    }

    /** The names of the percentiles that rest on too few samples. */
    List<String> tooFew() {
        return PERCENTS.stream()
                .filter(this::hasTooFewFor)
                .map(percent -> "p" + percent)
                .toList();
    }
}
