package dev.tensormark.stats;

import java.util.stream.LongStream;

/**
 * Percentiles of counted values, as the source script takes them: the median for p50, and for any other the sorted
 * sample at index p/100 x (n-1), rounded half to even. JMH's printed percentiles interpolate, so they differ.
 */
public final class Percentiles {
    private static final double RISK = 0.01;

    private Percentiles() {}

    /**
     * One percentile.
     *
     * @param values in ascending order
     * @param counts how often each value occurred, at least once in all
     */
    public static double of(double percent, double[] values, long[] counts) {
        long n = LongStream.of(counts).sum();
        if (percent == 50) {
            return (at((n - 1) / 2, values, counts) + at(n / 2, values, counts)) / 2;
        }
        return at((long) Math.rint(percent / 100 * (n - 1)), values, counts);
    }

    /** The same, of values in ascending order that each occurred once. */
    public static double of(double percent, double[] values) {
        return of(
                percent,
                values,
                LongStream.generate(() -> 1).limit(values.length).toArray());
    }

    /**
     * The fewest samples from which a percentile means much: enough that, 99 times in 100, at least two of them lie
     * beyond the true percentile. This is MLPerf's binomial rule.
     */
    public static int samplesNeeded(double percent) {
        if (!(percent > 0 && percent < 100)) {
            throw new IllegalArgumentException("Needs a percentile between 0 and 100, not " + percent);
        }
        double below = percent / 100;
        int n = 2;
        while (Math.pow(below, n) + n * (1 - below) * Math.pow(below, n - 1) > RISK) {
            n++;
        }
        return n;
    }

    private static double at(long index, double[] values, long[] counts) {
        long seen = 0;
        for (int i = 0; i < values.length; i++) {
            seen += counts[i];
            if (index < seen) {
                return values[i];
            }
        }
        throw new IllegalArgumentException("There are no samples.");
    }
}
