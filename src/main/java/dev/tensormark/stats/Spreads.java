package dev.tensormark.stats;

import java.util.List;
import org.apache.commons.statistics.descriptive.Mean;

/**
 * Whether two runs' forks scatter alike. One case has too few forks to tell, and a whole suite has enough. A pooled test is
 * the stronger where they do, and raises false alarms where they do not; so, a little, does Welch's.
 */
public enum Spreads {
    ALIKE,
    UNKNOWN,
    /** One side scatters more throughout. */
    UNLIKE;

    private static final int FEWEST_FORKS = 4;
    private static final int FEWEST_CASES = 10;

    /** Twice the standard deviation, as such a logarithm. */
    private static final double ONE_SIDED = 1.4;

    /** The costs of one case's forks. */
    public static final class Forks {
        private final double logVarianceRatio;

        public Forks(double[] base, double[] next) {
            logVarianceRatio = Math.min(base.length, next.length) < FEWEST_FORKS
                    ? Double.NaN
                    : Math.log(StoredCosts.logVariance(next) / StoredCosts.logVariance(base));
        }
    }

    public static Spreads of(List<Forks> suite) {
        double[] ratios = suite.stream()
                .mapToDouble(one -> one.logVarianceRatio)
                .filter(Double::isFinite)
                .toArray();
        if (ratios.length < FEWEST_CASES) {
            return UNKNOWN;
        }
        return Math.abs(Mean.of(ratios).getAsDouble()) > ONE_SIDED ? UNLIKE : ALIKE;
    }

    /** The degrees of freedom for a case with so many forks, in place of Welch's. */
    double freedom(int base, int next, double welch) {
        if (this == UNLIKE) {
            return Math.min(base, next) - 1;
        }
        return this == ALIKE && base == next && base >= FEWEST_FORKS ? base + next - 2 : welch;
    }
}
