package dev.tensormark.stats;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;

/** A new cost over a base cost, with its bounds. Above 1 means slower. */
public record Interval(double ratio, double low, double high) {

    /** The same margin on either side, on a logarithmic scale. */
    static Interval around(double logRatio, double logMargin) {
        return new Interval(Math.exp(logRatio), Math.exp(logRatio - logMargin), Math.exp(logRatio + logMargin));
    }

    /**
     * The verdict when no more can be measured. A change must be both real (the interval leaves out 1) and large (the
     * ratio is past the threshold). "Unchanged" means that a slowdown past the threshold is ruled out.
     *
     * @param threshold 0.05 for 5%
     */
    public Change judge(double threshold) {
        if (low > 1 && ratio > 1 + threshold) {
            return Change.REGRESSED;
        }
        if (high < 1 && ratio < 1 / (1 + threshold)) {
            return Change.IMPROVED;
        }
        return high <= 1 + threshold ? Change.UNCHANGED : Change.INCONCLUSIVE;
    }

    /**
     * A 95% interval from the logarithms of at least two independent ratios. From ten on, the highest and lowest fifth are
     * trimmed (Tukey and McLaughlin), since one pause of the machine would widen it for all. Below that it is Student's.
     */
    public static Interval ofLogRatios(double[] logRatios) {
        return ofLogRatios(logRatios, trimmedAtEachEnd(logRatios.length));
    }

    /** Student's interval however many there are, for a verdict, which must not overlook a cost that only some ratios hold. */
    public static Interval ofAllLogRatios(double[] logRatios) {
        return ofLogRatios(logRatios, 0);
    }

    private static Interval ofLogRatios(double[] logRatios, int trimmed) {
        double[] sorted = DoubleStream.of(logRatios).sorted().toArray();
        int n = sorted.length;

        double[] kept = Arrays.copyOfRange(sorted, trimmed, n - trimmed);
        double[] clamped = DoubleStream.of(sorted)
                .map(value -> Math.max(kept[0], Math.min(kept[kept.length - 1], value)))
                .toArray();
        double standardError =
                Math.sqrt(Variance.of(clamped).getAsDouble() * (n - 1) / kept.length / (kept.length - 1));
        return around(Mean.of(kept).getAsDouble(), new Risk(0.025).standardErrors(kept.length - 1) * standardError);
    }

    /** How many of so many ratios {@link #ofLogRatios} leaves out at each end. */
    public static int trimmedAtEachEnd(int ratios) {
        return ratios < 10 ? 0 : ratios / 5;
    }
}
