package dev.tensormark.measure.turns;

import dev.tensormark.stats.Trends;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The figures that follow from the log of one pair of forks. */
public record ForkPair(PairLog log, ForkResult base, ForkResult next) {
    private static final int MOST_SPANS = 20;
    private static final int TURNS_IN_A_SPAN = 3;

    public static ForkPair of(PairLog log) {
        return of(log, EnumSet.allOf(Correction.class));
    }

    private static ForkPair of(PairLog log, Set<Correction> corrections) {
        String unit = log.base().timed().get(0).score().unit();
        return new ForkPair(
                log, ForkResult.of(log.base(), corrections, unit), ForkResult.of(log.next(), corrections, unit));
    }

    public ForkPair without(Correction correction) {
        return of(log, EnumSet.complementOf(EnumSet.of(correction)));
    }

    /** The new side's mean cost over the base's. */
    public double ratio() {
        return next.cost("") / base.cost("");
    }

    public Duration took() {
        return log.took();
    }

    public Stream<ForkResult> results() {
        return Stream.of(base, next);
    }

    public boolean wasWarm() {
        return log.base().warm() && log.next().warm();
    }

    public Duration warmUp() {
        return Duration.ofNanos(
                (long) (1e9 * Math.min(base.warmUp().seconds(), next.warmUp().seconds())));
    }

    /** The part of the warm-up after which both costs and their ratio stayed at the level at which they were timed. */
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
                        Trends.settledAfter(ofBase, baseLevel, Math.log(Tuning.LARGEST_DRIFT)),
                        Trends.settledAfter(ofNext, nextLevel, Math.log(Tuning.LARGEST_DRIFT)),
                        Trends.settledAfter(differences(ofBase, ofNext), Trends.median(logRatios()), threshold / 2))
                .max()
                .orElseThrow();
        return warmUp().multipliedBy(unsettled).dividedBy(spans);
    }

    /** The logarithm of the ratio in each cycle. */
    public double[] logRatios() {
        return differences(base.logCosts(), next.logCosts());
    }

    /** Into how many equal spans its warm-up can be cut, so that each has several turns. */
    public int spans() {
        int turns = Math.min(base.warmUp().turns().size(), next.warmUp().turns().size());
        return Math.min(MOST_SPANS, (turns + TURNS_IN_A_SPAN - 1) / TURNS_IN_A_SPAN);
    }

    private static double[] differences(double[] from, double[] to) {
        return IntStream.range(0, Math.min(from.length, to.length))
                .mapToDouble(i -> to[i] - from[i])
                .toArray();
    }
}
