package dev.tensormark.stats;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Variance;

/** Whether measurements in a row have come to rest. Values are logarithms of costs or of ratios. */
public final class Trends {
    /** A machine's speed holds for a while, so noise is taken between blocks of values and not between neighbours. */
    private static final int BLOCKS = 8;

    /** A stray value or two among so many move no median. */
    private static final int SMOOTHED = 5;

    /** Turns the median gap between two neighbours into one value's standard deviation. */
    private static final double DEVIATIONS_IN_A_GAP = 1.05;

    private Trends() {}

    public static double median(double[] values) {
        return Median.withDefaults().withCopy(true).evaluate(values);
    }

    /** The second half's median less the first half's; 0 for a single value. */
    public static double step(double[] values) {
        int half = values.length / 2;
        return half == 0
                ? 0
                : median(Arrays.copyOfRange(values, values.length - half, values.length))
                        - median(Arrays.copyOf(values, half));
    }

    /** Whether the two halves differ by no more than the tolerance, or their noise. */
    public static boolean isLevel(double[] values, double tolerance) {
        int count = Math.min(BLOCKS, values.length);
        double[] blocks = IntStream.range(0, count)
                .mapToDouble(i ->
                        median(Arrays.copyOfRange(values, i * values.length / count, (i + 1) * values.length / count)))
                .toArray();
        // Fewer values cannot tell noise from a slope.
        double noise = count < BLOCKS ? Tuning.LARGE_STEP / 2 : Math.min(Tuning.LARGE_STEP, 2.5 * deviation(blocks));
        return count > 1 && Math.abs(step(blocks)) <= Math.max(tolerance, noise);
    }

    /** How many values at the start it takes until the rest stay within the tolerance, or their noise, of the final one. */
    public static int settledAfter(double[] values, double last, double tolerance) {
        double allowed = Math.max(tolerance, 3 * deviation(values));
        return IntStream.rangeClosed(1, values.length)
                .filter(end -> Math.abs(median(Arrays.copyOfRange(
                                        values, Math.max(0, Math.min(end - SMOOTHED, 2 * end / 3)), end))
                                - last)
                        > allowed)
                .max()
                .orElse(0);
    }

    /** The size of step that independent repeats all but prove, or 0. A machine's drift goes either way, and so proves none. */
    public static double provenStep(double[] steps) {
        if (steps.length < 4) {
            return 0;
        }
        double mean = Mean.of(steps).getAsDouble();
        double margin = Tuning.RISK_OF_A_FALSE_TREND.standardErrors(steps.length - 1)
                * Math.sqrt(Variance.of(steps).getAsDouble() / steps.length);
        return Math.abs(mean) > margin ? mean : 0;
    }

    /** Whether the first of at least four values is further from the rest than the tolerance, and than their spread explains. */
    public static boolean firstStandsApart(double[] values, double tolerance) {
        if (values.length < 4) {
            return false;
        }
        double[] rest = Arrays.copyOfRange(values, 1, values.length);
        return Math.abs(values[0] - Mean.of(rest).getAsDouble())
                > Math.max(
                        tolerance,
                        Tuning.OUTLIER_DEVIATIONS * Math.sqrt(Variance.of(rest).getAsDouble()));
    }

    private static double deviation(double[] values) {
        return values.length < 2
                ? 0
                : DEVIATIONS_IN_A_GAP
                        * median(IntStream.range(1, values.length)
                                .mapToDouble(i -> Math.abs(values[i] - values[i - 1]))
                                .toArray());
    }
}
