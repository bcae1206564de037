package dev.tensormark.result;

import java.util.SortedMap;
import java.util.stream.LongStream;

/** Counted values in ascending order. */
public final class Histogram {
    private final double[] values;
    private final long[] counts;

    Histogram(SortedMap<Double, Long> countByValue) {
        values = countByValue.keySet().stream().mapToDouble(Double::doubleValue).toArray();
        counts = countByValue.values().stream().mapToLong(Long::longValue).toArray();
    }

    public double[] values() {
        return values.clone();
    }

    public long[] counts() {
        return counts.clone();
    }

    public long total() {
        return LongStream.of(counts).sum();
    }
}
