package dev.tensormark.stats;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * Judges pairs of forks that ran in lockstep, and may be asked after every pair.
 *
 * <p>Each pair gives two ratios. That of the mean costs holds every stall, however rare. That of the typical turn is blind to
 * rare costs but steadier, and finds a small, even slowdown on a noisy machine. Each gets half of the risk of a false alarm,
 * which is spread over the looks so that the total holds however often we look.
 *
 * <p>An all-clear is a test of its own, on the means alone: a slowdown of exactly the threshold passes it at most once in 20.
 */
public final class PairedCosts {
    /** With fewer pairs an early interval is too wide to be worth any risk. */
    private static final int FIRST_LOOK = 4;

    /** The risk of one look for an all-clear, up to so many pairs, after which it falls. The looks overlap, so a simulation shows their total. */
    private static final double OF_AN_ALL_CLEAR = 0.012;

    private static final int USUAL_PAIRS = 8;

    /** While more can be measured, a change that is real must also be this unlikely to lie within the threshold. */
    private static final Risk OF_A_SMALL_CHANGE = new Risk(0.05);

    private static final int MOST_PAIRS_ADVISED = 2000;

    private final double threshold;
    private final Risk risk;
    private final List<Double> meanLogRatios = new ArrayList<>();
    private final List<Double> typicalLogRatios = new ArrayList<>();

    public PairedCosts(double threshold, Risk risk) {
        this.threshold = threshold;
        this.risk = risk;
    }

    /** The cost of one operation during one turn, and how many operations the turn had. */
    public record Turn(double cost, double operations) {
        /** Total time over total operations. */
        public static double meanCost(Collection<Turn> turns) {
            double time = 0;
            double operations = 0;
            for (Turn turn : turns) {
                time += turn.cost * turn.operations;
                operations += turn.operations;
            }
            return time / operations;
        }
    }

    /** A verdict with the interval that it rests on, which is of the typical turn only where the means could not tell. */
    public record Finding(Change change, Interval interval, boolean ofTypicalTurns) {}

    /** Adds a pair whose turns with the same index ran next to each other. */
    public void add(List<Turn> base, List<Turn> next) {
        meanLogRatios.add(Math.log(Turn.meanCost(next) / Turn.meanCost(base)));
        typicalLogRatios.add(Median.withDefaults()
                .evaluate(IntStream.range(0, Math.min(base.size(), next.size()))
                        .mapToDouble(i -> Math.log(next.get(i).cost / base.get(i).cost))
                        .toArray()));
    }

    /** Of the logarithm of one pair's ratio of mean costs, were its cycles independent. It is 0 for fewer than two. */
    public static double standardError(List<Turn> base, List<Turn> next) {
        if (base.size() < 2) {
            return 0;
        }
        double[] ofBase = pulls(base);
        double[] ofNext = pulls(next);
        double[] differences = IntStream.range(0, base.size())
                .mapToDouble(i -> ofNext[i] - ofBase[i])
                .toArray();
        return Math.sqrt(Variance.of(differences).getAsDouble() * differences.length);
    }

    /** By what share each turn raises the mean cost. */
    private static double[] pulls(List<Turn> turns) {
        double mean = Turn.meanCost(turns);
        double operations = turns.stream().mapToDouble(Turn::operations).sum();
        return turns.stream()
                .mapToDouble(turn -> (turn.cost / mean - 1) * turn.operations / operations)
                .toArray();
    }

    public int pairs() {
        return meanLogRatios.size();
    }

    /**
     * Whether either ratio is past the threshold by enough that more pairs could show it. At under half of the pairs' standard
     * deviation, that would take sixty or more.
     */
    public boolean looksSlower() {
        return Stream.of(meanLogRatios, typicalLogRatios)
                .map(logs -> logs.stream().mapToDouble(Double::doubleValue).toArray())
                .anyMatch(logs -> Mean.of(logs).getAsDouble()
                        >= Math.max(
                                Math.log1p(threshold),
                                Math.sqrt(Variance.of(logs).getAsDouble()) / 2));
    }

    /** The verdict, if it is already clear. A case that looks faster is not yet cleared, so that a speed-up can be shown. */
    public Optional<Finding> earlyFinding() {
        int n = pairs();
        if (n < FIRST_LOOK) {
            return Optional.empty();
        }
        return Optional.of(find(riskLeftAt(n) - riskLeftAt(n + 1), true))
                .filter(finding -> finding.change != Change.INCONCLUSIVE
                        && (finding.change != Change.UNCHANGED
                                || n >= USUAL_PAIRS
                                || finding.interval.ratio() >= 1 / (1 + threshold)));
    }

    /** The verdict once the time is spent, with the risk that later looks would have had. Empty with fewer than two pairs. */
    public Optional<Finding> lastFinding() {
        return pairs() < 2 ? Optional.empty() : Optional.of(find(riskLeftAt(pairs()), false));
    }

    /** The share of the risk for the looks at this many pairs and more. */
    private static double riskLeftAt(int pairs) {
        return (double) FIRST_LOOK / Math.max(FIRST_LOOK, pairs);
    }

    private static Risk ofAnAllClear(int pairs) {
        return new Risk(OF_AN_ALL_CLEAR * Math.min(1, Math.pow((double) USUAL_PAIRS / pairs, 1.5)));
    }

    /** About how many pairs would decide a new comparison if ratio and spread held. Empty if that is out of reach. */
    public OptionalInt pairsToSettle() {
        if (pairs() < 2) {
            return OptionalInt.of(FIRST_LOOK + 2);
        }
        double[] values =
                meanLogRatios.stream().mapToDouble(Double::doubleValue).toArray();
        // A few pairs often understate the spread, and advice that falls short wastes a whole run.
        double variance = 2 * Variance.of(values).getAsDouble();
        return IntStream.iterate(Math.max(pairs(), FIRST_LOOK) + 2, n -> n <= MOST_PAIRS_ADVISED, n -> n + 1 + n / 8)
                .filter(n -> {
                    Function<Risk, Interval> at = share -> Interval.around(
                            Mean.of(values).getAsDouble(), share.standardErrors(n - 1) * Math.sqrt(variance / n));
                    return at.apply(ofAnAllClear(n)).high() <= 1 + threshold
                            || at.apply(risk.times(riskLeftAt(n) / 2)).judge(threshold) == Change.REGRESSED;
                })
                .findFirst();
    }

    private Finding find(double share, boolean early) {
        Risk each = risk.times(share / 2);
        Finding byMean = change(meanLogRatios, each, early);
        if (byMean.change != Change.INCONCLUSIVE) {
            return byMean;
        }
        Interval clearing = interval(meanLogRatios, ofAnAllClear(pairs()));
        if (clearing.high() <= 1 + threshold) {
            return new Finding(Change.UNCHANGED, clearing, false);
        }
        // The typical turn is blind to rare costs, so it can show a slowdown but never clear a case.
        Finding byTypical = change(typicalLogRatios, each, early);
        return byTypical.change == Change.REGRESSED && clearing.ratio() > 1
                ? new Finding(Change.REGRESSED, byTypical.interval, true)
                : byMean;
    }

    /** Regressed, improved or inconclusive. */
    private Finding change(List<Double> logRatios, Risk share, boolean early) {
        Interval interval = interval(logRatios, share);
        Change change = interval.judge(threshold);
        Interval likely = interval(logRatios, OF_A_SMALL_CHANGE);
        boolean large = !early || likely.low() > 1 + threshold || likely.high() < 1 / (1 + threshold);
        return new Finding(change != Change.UNCHANGED && large ? change : Change.INCONCLUSIVE, interval, false);
    }

    private static Interval interval(List<Double> logRatios, Risk share) {
        double[] values = logRatios.stream().mapToDouble(Double::doubleValue).toArray();
        double standardError = Math.sqrt(Variance.of(values).getAsDouble() / values.length);
        return Interval.around(Mean.of(values).getAsDouble(), share.standardErrors(values.length - 1) * standardError);
    }
}
