package dev.tensormark.report;

import static java.util.Objects.requireNonNull;

import dev.tensormark.result.Histogram;
import dev.tensormark.stats.Percentiles;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Percentiles of a case's single calls, in the unit of its score. */
record Latency(long samples, Map<Integer, Double> byPercent) {
    static final List<Integer> PERCENTS = List.of(50, 95, 99);

    static Latency of(Histogram calls) {
        double[] values = calls.values();
        long[] counts = calls.counts();
        return new Latency(
                calls.total(),
                PERCENTS.stream()
                        .collect(Collectors.toMap(
                                percent -> percent, percent -> Percentiles.of(percent, values, counts))));
    }

    /** For one of {@link #PERCENTS}. */
    double at(int percent) {
        return requireNonNull(byPercent.get(percent));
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
