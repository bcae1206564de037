package dev.tensormark.lockstep;

import dev.tensormark.gate.Aspect;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One fork of each side that ran together, and what they say about warm-up. */
record Pair(Half base, Half next) {
    private static final int MOST_SPANS = 20;
    private static final int TURNS_IN_A_SPAN = 6;

    /** A machine's drift alone moves one side's cost by less than this. It moves the ratio by next to nothing. */
    private static final double BEYOND_DRIFT = Math.log(2);

    Stream<Half> halves() {
        return Stream.of(base, next);
    }

    boolean has(Aspect aspect) {
        return halves().allMatch(half -> half.value(aspect).isPresent());
    }

    boolean wasWarm() {
        return base.warm() && next.warm();
    }

    Duration warmUp() {
        return Duration.ofNanos(
                (long) (1e9 * Math.min(base.warmUp().seconds(), next.warmUp().seconds())));
    }

    /** How much of its warm-up it took for each side's cost and their ratio to stay where they were then measured. */
    Duration warmUpNeeded(double threshold) {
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

    /** Turn by turn. */
    double[] logRatios() {
        return differences(base.logCosts(), next.logCosts());
    }

    CaseVerdict.Pair evidence(String member) {
        ScoreUnit unit = ScoreUnit.parse(base.scores().get(0).unit()).orElseThrow();
        return new CaseVerdict.Pair(
                brief(next.cost(member) / base.cost(member)),
                evidence(base, member, unit),
                evidence(next, member, unit));
    }

    /** The warm-up's scores are those of the whole group, so a member has none. */
    private CaseVerdict.Fork evidence(Half half, String member, ScoreUnit unit) {
        return new CaseVerdict.Fork(
                brief(unit.fromCost(half.cost(member))),
                brief(half.seconds()),
                brief(half.warmUp().seconds()),
                DoubleStream.of(half.warmUp().logCosts(member.isEmpty() ? spans() : 0))
                        .mapToObj(logCost -> brief(unit.fromCost(Math.exp(logCost))))
                        .toList());
    }

    private int spans() {
        int turns =
                Math.min(base.warmUp().scores().size(), next.warmUp().scores().size());
        return Math.min(MOST_SPANS, (turns + TURNS_IN_A_SPAN - 1) / TURNS_IN_A_SPAN);
    }

    private static double[] differences(double[] from, double[] to) {
        return IntStream.range(0, Math.min(from.length, to.length))
                .mapToDouble(i -> to[i] - from[i])
                .toArray();
    }

    private static double brief(double value) {
        return Digits.round(value, 5);
    }
}
