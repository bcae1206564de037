package dev.tensormark.measure.turns;

import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One fork of each side that ran together, and what they say about warm-up. It took so long on the clock. */
public record ForkPair(ForkResult base, ForkResult next, Duration took) {
    private static final int MOST_SPANS = 20;
    private static final int TURNS_IN_A_SPAN = 6;

    /** A machine's drift alone moves one side's cost by less than this. It moves the ratio by next to nothing. */
    private static final double BEYOND_DRIFT = Math.log(2);

    public Stream<ForkResult> results() {
        return Stream.of(base, next);
    }

    public boolean wasWarm() {
        return base.warm() && next.warm();
    }

    public Duration warmUp() {
        return Duration.ofNanos(
                (long) (1e9 * Math.min(base.warmUp().seconds(), next.warmUp().seconds())));
    }

    /** How much of its warm-up it took for each side's cost and their ratio to stay where they were then measured. */
    public Duration warmUpNeeded(double threshold) {
        int spans = spans();
        if (spans == 0) {
            return Duration.ZERO;
        }
        double[] ofBase = base.warmUp().logCosts(spans);
        double[] ofNext = next.warmUp().logCosts(spans);
        double baseLevel = Trends.median(base.logCosts());
        double nextLevel = Trends.median(next.logCosts());
        int unsettled = IntStream.of(
                        Trends.settledAfter(ofBase, baseLevel, BEYOND_DRIFT),
                        Trends.settledAfter(ofNext, nextLevel, BEYOND_DRIFT),
                        Trends.settledAfter(differences(ofBase, ofNext), Trends.median(logRatios()), threshold / 2))
                .max()
                .orElseThrow();
        return warmUp().multipliedBy(unsettled).dividedBy(spans);
    }

    /** By how much the logarithm of its ratio would grow with the turns that were left out for a compilation. */
    public double correction() {
        return next.correction() - base.correction();
    }

    /** Turn by turn. */
    public double[] logRatios() {
        return differences(base.logCosts(), next.logCosts());
    }

    /** Into how many equal spans its warm-up can be cut, so that each has several turns. */
    public int spans() {
        int turns =
                Math.min(base.warmUp().scores().size(), next.warmUp().scores().size());
        return Math.min(MOST_SPANS, (turns + TURNS_IN_A_SPAN - 1) / TURNS_IN_A_SPAN);
    }

    private static double[] differences(double[] from, double[] to) {
        return IntStream.range(0, Math.min(from.length, to.length))
                .mapToDouble(i -> to[i] - from[i])
                .toArray();
    }
}
