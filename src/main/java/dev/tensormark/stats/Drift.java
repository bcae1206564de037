package dev.tensormark.stats;

import java.util.List;
import org.apache.commons.statistics.descriptive.Quantile;

/** How far a machine's drift between two runs can have moved one case. */
public final class Drift {
    private static final int FEWEST_CASES = 30;
    private static final double PERCENTILE = 85;
    private static final double MARGIN = 3;

    private Drift() {}

    /**
     * The factor that a suite's cases show, most of which have not changed; infinite for a small suite. It is three times the
     * change that 85% of them stay within, and at least the largest speed-up that a case's forks take for real, since a
     * disturbance is as likely in the base's run as in the new one.
     */
    public static double shownBy(List<Interval> cases) {
        if (cases.size() < FEWEST_CASES) {
            return Double.POSITIVE_INFINITY;
        }
        double usual = Quantile.withDefaults()
                .evaluate(
                        cases.stream()
                                .mapToDouble(found -> Math.abs(Math.log(found.ratio())))
                                .toArray(),
                        PERCENTILE / 100);
        return cases.stream()
                .filter(found -> found.high() < 1)
                .mapToDouble(found -> 1 / found.ratio())
                .reduce(Math.exp(MARGIN * usual), Math::max);
    }
}
