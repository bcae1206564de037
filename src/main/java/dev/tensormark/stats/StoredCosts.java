package dev.tensormark.stats;

import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.GeometricMean;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * Intervals for costs that were measured apart. Spread is taken on a logarithmic scale, since noise multiplies a cost.
 * Each array needs at least two positive values unless it says otherwise.
 */
public final class StoredCosts {
    private static final int MOST_FORKS_ADVISED = 200;

    private StoredCosts() {}

    /** Welch's interval around a ratio of scores, from the costs of each side's forks. */
    public static Interval byForks(double ratio, double[] base, double[] next, Risk risk) {
        return byForks(ratio, base, next, risk, Spreads.UNKNOWN);
    }

    /** The same, with what the suite shows of the two sides' spreads. */
    public static Interval byForks(double ratio, double[] base, double[] next, Risk risk, Spreads spreads) {
        double a = logVariance(base) / base.length;
        double b = logVariance(next) / next.length;
        if (a + b == 0) {
            return Interval.around(Math.log(ratio), 0);
        }
        double freedom = (a + b) * (a + b) / (a * a / (base.length - 1) + b * b / (next.length - 1));
        return Interval.around(
                Math.log(ratio),
                risk.standardErrors(spreads.freedom(base.length, next.length, freedom)) * Math.sqrt(a + b));
    }

    /**
     * An interval from the costs of whole runs, whose spread holds the drift between runs too.
     *
     * @param base one or more runs, and at least three with {@code next}
     * @param next one or more runs
     * @param nextForks the costs of the new runs' forks, if known: erratic ones widen the interval
     */
    public static Interval byRuns(double[] base, double[] next, double[] nextForks, Risk risk) {
        int freedom = base.length + next.length - 2;
        double pooled = (logVariance(base) * (base.length - 1) + logVariance(next) * (next.length - 1)) / freedom;
        double ofNext = Math.max(pooled / next.length, logVariance(nextForks) / Math.max(1, nextForks.length));
        double margin = risk.standardErrors(freedom) * Math.sqrt(pooled / base.length + ofNext);
        return Interval.around(Math.log(geometricMean(next) / geometricMean(base)), margin);
    }

    /** About how many forks a side would decide the case if ratio and spread held. Empty if that is out of reach. */
    public static OptionalInt forksToSettle(double ratio, double[] base, double[] next, double threshold, Risk risk) {
        double variance = logVariance(base) + logVariance(next);
        return IntStream.rangeClosed(Math.min(base.length, next.length) + 1, MOST_FORKS_ADVISED)
                .filter(n -> Interval.around(Math.log(ratio), risk.standardErrors(2 * n - 2) * Math.sqrt(variance / n))
                                .judge(threshold)
                        != Change.INCONCLUSIVE)
                .findFirst();
    }

    public static double geometricMean(double[] costs) {
        return GeometricMean.of(costs).getAsDouble();
    }

    static double logVariance(double[] costs) {
        return costs.length < 2
                ? 0
                : Variance.of(DoubleStream.of(costs).map(Math::log).toArray()).getAsDouble();
    }
}
