package dev.tensormark.stats;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.statistics.distribution.TDistribution;

/** The chance of a false alarm that a comparison may take. */
public record Risk(double chance) {
    private static final double FOR_A_SUITE = 0.01;
    private static final Map<Map.Entry<Risk, Integer>, Double> KNOWN = new ConcurrentHashMap<>();

    /** One case's share, so that unchanged code fails at most 1 suite run in 100 (Bonferroni's rule). */
    public static Risk ofOneCaseIn(int cases) {
        return new Risk(FOR_A_SUITE / Math.max(1, cases));
    }

    Risk times(double share) {
        return new Risk(chance * share);
    }

    /** How many standard errors from an estimate each bound lies. */
    double standardErrors(double degreesOfFreedom) {
        return TDistribution.of(degreesOfFreedom).inverseSurvivalProbability(chance);
    }

    /** Each takes a search, and a suite's cases ask for the same few after every pair. */
    double standardErrors(int degreesOfFreedom) {
        return KNOWN.computeIfAbsent(
                Map.entry(this, degreesOfFreedom), key -> standardErrors((double) degreesOfFreedom));
    }
}
