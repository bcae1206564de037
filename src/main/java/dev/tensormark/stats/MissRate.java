package dev.tensormark.stats;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.BetaDistribution;

/** The share of periods that missed, with a 95% interval. */
public record MissRate(double rate, double low, double high) {

    /**
     * One stall makes several periods miss, so they count for only as many independent ones as the spread between blocks
     * allows. The interval is Clopper and Pearson's for that number, as Korn and Graubard proposed.
     */
    public static MissRate of(List<Boolean> missed, int periodsInABlock) {
        int n = missed.size();
        double rate = (double) Collections.frequency(missed, true) / n;
        double squares = IntStream.iterate(0, from -> from < n, from -> from + periodsInABlock)
                .mapToObj(from -> missed.subList(from, Math.min(n, from + periodsInABlock)))
                .mapToDouble(block -> Math.pow(Collections.frequency(block, true) - rate * block.size(), 2))
                .sum();
        double independent = rate == 0 || rate == 1 ? n : n / Math.max(1, squares / (n * rate * (1 - rate)));
        double misses = rate * independent;
        return new MissRate(
                rate,
                rate == 0
                        ? 0
                        : BetaDistribution.of(misses, independent - misses + 1).inverseCumulativeProbability(0.025),
                rate == 1
                        ? 1
                        : BetaDistribution.of(misses + 1, independent - misses).inverseCumulativeProbability(0.975));
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%.1f%% (95%% interval: %.1f%% to %.1f%%)", 100 * rate, 100 * low, 100 * high);
    }
}
