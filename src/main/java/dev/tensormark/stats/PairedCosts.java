package dev.tensormark.stats;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * Judges pairs of forks that ran in lockstep, and may be asked after every pair.
 *
 * <p>Each pair gives two ratios. That of the mean costs holds every stall, however rare. That of the typical turn is
 * blind to rare costs but steadier, and finds a small, even slowdown on a noisy machine. Each gets half of the risk.
 * Half of that is spread over the early looks and half is kept for the last, so the total holds however often we look.
 */
public final class PairedCosts {
    /** With fewer pairs an early interval is too wide to be worth any risk. */
    private static final int FIRST_LOOK = 4;

    private static final int MOST_PAIRS_ADVISED = 2000;

    private static final Map<Map.Entry<Risk, Integer>, Double> QUANTILES = new ConcurrentHashMap<>();

    private final double threshold;
    private final Risk risk;
    private final List<Double> meanLogRatios = new ArrayList<>();
    private final List<Double> typicalLogRatios = new ArrayList<>();
    private double lastShare = 0.25;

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

    /** The verdict, if it is already clear. */
    public Optional<Finding> earlyFinding() {
        double n = pairs();
        if (n < FIRST_LOOK) {
            return Optional.empty();
        }
        // These shares add up to 1 over all n from the first look on.
        Risk thisLook = risk.times(0.25 * FIRST_LOOK / (n * (n + 1)));
        return Optional.of(find(thisLook, interval -> interval.judgeStrictly(threshold)))
                .filter(finding -> finding.change != Change.INCONCLUSIVE);
    }

    /** The verdict once the time is spent. Ask only once. Empty with fewer than two pairs. */
    public Optional<Finding> lastFinding() {
        return pairs() < 2
                ? Optional.empty()
                : Optional.of(find(risk.times(lastShare), interval -> interval.judge(threshold)));
    }

    /** As {@link #lastFinding}, for a caller who will go on if it is inconclusive. It takes most of that look's risk. */
    public Optional<Finding> halfwayFinding() {
        double share = 0.6 * lastShare;
        lastShare -= share;
        return Optional.of(find(risk.times(share), interval -> interval.judge(threshold)));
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
                .filter(n -> Interval.around(
                                        Mean.of(values).getAsDouble(),
                                        standardErrors(risk.times(0.25), n) * Math.sqrt(variance / n))
                                .judge(threshold)
                        != Change.INCONCLUSIVE)
                .findFirst();
    }

    private Finding find(Risk share, Function<Interval, Change> judge) {
        Interval mean = interval(meanLogRatios, share);
        Interval typical = interval(typicalLogRatios, share);
        Change byMean = judge.apply(mean);
        Change byTypical = judge.apply(typical);
        // Time in all is what a user pays, so the typical turn speaks only where the means have no verdict.
        boolean typicalDecides = byMean == Change.INCONCLUSIVE
                && ((byTypical == Change.REGRESSED && mean.ratio() > 1)
                        || (byTypical == Change.IMPROVED && mean.ratio() < 1));
        return typicalDecides ? new Finding(byTypical, typical, true) : new Finding(byMean, mean, false);
    }

    /** The cases of a suite ask for the same few, and each takes a search. */
    private static double standardErrors(Risk share, int pairs) {
        return QUANTILES.computeIfAbsent(Map.entry(share, pairs), key -> share.standardErrors(pairs - 1));
    }

    private static Interval interval(List<Double> logRatios, Risk share) {
        double[] values = logRatios.stream().mapToDouble(Double::doubleValue).toArray();
        double standardError = Math.sqrt(Variance.of(values).getAsDouble() / values.length);
        return Interval.around(Mean.of(values).getAsDouble(), standardErrors(share, values.length) * standardError);
    }
}
