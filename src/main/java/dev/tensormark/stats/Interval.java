package dev.tensormark.stats;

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

    /** The verdict while more could still be measured: only what the whole interval supports. */
    Change judgeStrictly(double threshold) {
        if (low > 1 + threshold) {
            return Change.REGRESSED;
        }
        if (high < 1 / (1 + threshold)) {
            return Change.IMPROVED;
        }
        return high <= 1 + threshold && low >= 1 / (1 + threshold) ? Change.UNCHANGED : Change.INCONCLUSIVE;
    }
}
