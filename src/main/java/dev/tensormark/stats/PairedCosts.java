package dev.tensormark.stats;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;

/**
 * A sequential t-test on pairs of forks. Each pair gives one value: the logarithm of its ratio of mean costs.
 *
 * <p>The risk of a false alarm is spread over the tests after each pair, so that the total holds however many there are. An
 * all-clear is a separate one-sided test, which a slowdown of exactly the threshold passes at most once in 20.
 */
public final class PairedCosts {
    private static final int MOST_PAIRS_ADVISED = 2000;

    private final double threshold;
    private final Risk risk;
    private final List<Double> logRatios = new ArrayList<>();
    private double mean;
    private double deviation;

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

    /** A verdict, with the interval of the test that gave it. */
    public record Finding(Change change, Interval interval) {}

    /** Adds a pair, given as the turns of its two forks. */
    public void add(List<Turn> base, List<Turn> next) {
        logRatios.add(Math.log(Turn.meanCost(next) / Turn.meanCost(base)));
        double[] values = logRatios.stream().mapToDouble(Double::doubleValue).toArray();
        mean = Mean.of(values).getAsDouble();
        deviation = Math.sqrt(Variance.of(values).getAsDouble());
    }

    /** The standard error of the logarithm of one pair's ratio, if its turns were independent. It is 0 for a single turn. */
    public static double standardError(List<Turn> base, List<Turn> next) {
        if (Math.min(base.size(), next.size()) < 2) {
            return 0;
        }
        double[] ofBase = contributions(base);
        double[] ofNext = contributions(next);
        double[] differences = IntStream.range(0, Math.min(base.size(), next.size()))
                .mapToDouble(i -> ofNext[i] - ofBase[i])
                .toArray();
        return Math.sqrt(Variance.of(differences).getAsDouble() * differences.length);
    }

    /** By what share each turn raises the mean cost. */
    private static double[] contributions(List<Turn> turns) {
        double mean = Turn.meanCost(turns);
        double operations = turns.stream().mapToDouble(Turn::operations).sum();
        return turns.stream()
                .mapToDouble(turn -> (turn.cost / mean - 1) * turn.operations / operations)
                .toArray();
    }

    public int pairs() {
        return logRatios.size();
    }

    /**
     * Whether the ratio is past the threshold, and large enough for more pairs to prove it. A change of under half the pairs'
     * standard deviation would take sixty pairs or more.
     */
    public boolean looksSlower() {
        return mean >= Math.max(Math.log1p(threshold), deviation / 2);
    }

    /** Whether so many pairs in all would fail to clear the case, even if its slowdown is one standard error too high. */
    public boolean cannotBeClearedWithin(int allPairs) {
        double hopedFor = Math.max(Math.min(0, mean), mean - deviation / Math.sqrt(pairs()));
        return pairs() >= Tuning.PAIRS_FOR_A_SPREAD
                && interval(hopedFor, deviation, allPairs, riskOfAnAllClear(allPairs))
                                .high()
                        > 1 + threshold;
    }

    /** The verdict, if it is already clear. The all-clear of a case that looks faster waits, so that a speed-up can be shown. */
    public Optional<Finding> earlyFinding() {
        int n = pairs();
        if (n < Tuning.FEWEST_PAIRS) {
            return Optional.empty();
        }
        Interval likely = interval(Tuning.RISK_OF_A_SMALL_CHANGE);
        boolean large = likely.low() > 1 + threshold || likely.high() < 1 / (1 + threshold);
        Optional<Finding> change = change(riskLeftAt(n) - riskLeftAt(n + 1)).filter(unused -> large);
        boolean mayProveFaster = n < Tuning.PAIRS_FOR_A_SPREAD && mean < -Math.log1p(threshold);
        return change.or(() -> mayProveFaster ? Optional.empty() : allClear());
    }

    /** The verdict when no pair can follow, with the risk that later tests would have had. Empty with fewer than two pairs. */
    public Optional<Finding> lastFinding() {
        if (pairs() < 2) {
            return Optional.empty();
        }
        double share = riskLeftAt(pairs());
        return change(share)
                .or(this::allClear)
                .or(() -> Optional.of(new Finding(Change.INCONCLUSIVE, interval(risk.times(share)))));
    }

    /** About how many pairs would decide a new comparison with the same slowdown, if any, and spread. Empty if that is out of reach. */
    public OptionalInt pairsToSettle() {
        if (pairs() < 2) {
            return OptionalInt.of(Tuning.FEWEST_PAIRS + 2);
        }
        // A few pairs often understate the spread, and advice that falls short wastes a run, so this is its 90% upper
        // bound.
        double wider = deviation
                * Math.sqrt(
                        (pairs() - 1) / ChiSquaredDistribution.of(pairs() - 1).inverseCumulativeProbability(0.1));
        return IntStream.iterate(
                        Math.max(pairs(), Tuning.FEWEST_PAIRS) + 2, n -> n <= MOST_PAIRS_ADVISED, n -> n + 1 + n / 8)
                .filter(n -> interval(Math.max(0, mean), wider, n, riskOfAnAllClear(n))
                                        .high()
                                <= 1 + threshold
                        || interval(mean, wider, n, risk.times(riskLeftAt(n))).judge(threshold) == Change.REGRESSED)
                .findFirst();
    }

    /** A slowdown or a speed-up that is proven with this share of the risk. */
    private Optional<Finding> change(double shareOfRisk) {
        Interval interval = interval(risk.times(shareOfRisk));
        Change change = interval.judge(threshold);
        return change == Change.REGRESSED || change == Change.IMPROVED
                ? Optional.of(new Finding(change, interval))
                : Optional.empty();
    }

    private Optional<Finding> allClear() {
        Interval interval = interval(riskOfAnAllClear(pairs()));
        return interval.high() <= 1 + threshold
                ? Optional.of(new Finding(Change.UNCHANGED, interval))
                : Optional.empty();
    }

    /** The share of the risk of a false alarm that is left for the tests at this many pairs and more. */
    private static double riskLeftAt(int pairs) {
        return (double) Tuning.FEWEST_PAIRS / Math.max(Tuning.FEWEST_PAIRS, pairs);
    }

    /** The risk falls as the pairs grow in number, so that a long case stays within the total. */
    private static Risk riskOfAnAllClear(int pairs) {
        return new Risk(Tuning.RISK_OF_AN_ALL_CLEAR * Math.min(1, (double) Tuning.PAIRS_FOR_A_SPREAD / pairs));
    }

    private Interval interval(Risk atEachEnd) {
        return interval(mean, deviation, pairs(), atEachEnd);
    }

    private static Interval interval(double mean, double deviation, int pairs, Risk atEachEnd) {
        return Interval.around(mean, atEachEnd.standardErrors(pairs - 1) * deviation / Math.sqrt(pairs));
    }
}
