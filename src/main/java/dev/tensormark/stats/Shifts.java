package dev.tensormark.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Finds where a series of runs changed its level for good. */
public final class Shifts {
    /** For the whole series, shared among all the places where a shift could be. */
    private static final double RISK = 0.01;

    /** One run alone may have met a busy machine. */
    private static final int FEWEST_RUNS = 2;

    public static final int FEWEST = 2 * FEWEST_RUNS + 1;

    private static final double SMALLEST = Math.log(1.03);
    private static final double LEAST_NOISE = 0.002;
    private static final double SPIKE = 4;

    private final double[] logs;
    private final double[] sums;

    /** The runs from {@code at} on cost {@code ratio} times as much as those before, up to the neighbouring shifts. */
    public record Shift(int at, double before, double after) {
        public double ratio() {
            return after / before;
        }
    }

    private Shifts(double[] logs) {
        this.logs = logs;
        sums = new double[logs.length + 1];
        System.arraycopy(logs, 0, sums, 1, logs.length);
        Arrays.parallelPrefix(sums, Double::sum);
    }

    /** The costs are above zero, and in the order of their runs. */
    public static List<Shift> in(double[] costs) {
        if (costs.length < FEWEST) {
            return List.of();
        }
        double[] logs = DoubleStream.of(costs).map(Math::log).toArray();
        double noise = noise(logs);
        return new Shifts(withoutSpikes(logs, noise)).find(noise);
    }

    /** The last cost over those just before it, if it lies far from all of them. */
    public static OptionalDouble standOutOfTheLast(double[] costs) {
        if (costs.length < FEWEST) {
            return OptionalDouble.empty();
        }
        double[] earlier =
                DoubleStream.of(costs).limit(costs.length - 1L).map(Math::log).toArray();
        double[] recent = Arrays.copyOfRange(earlier, earlier.length - 3, earlier.length);
        double last = Math.log(costs[costs.length - 1]);
        double far = Math.max(SMALLEST, SPIKE * noise(earlier));
        return DoubleStream.of(recent).allMatch(log -> Math.abs(last - log) > far)
                ? OptionalDouble.of(Math.exp(last - Trends.median(recent)))
                : OptionalDouble.empty();
    }

    /** The differences between neighbours show it, and a shift touches only one of them. */
    private static double noise(double[] logs) {
        return Math.max(
                LEAST_NOISE,
                Trends.median(IntStream.range(1, logs.length)
                                .mapToDouble(i -> Math.abs(logs[i] - logs[i - 1]))
                                .toArray())
                        / 0.954);
    }

    private static double[] withoutSpikes(double[] logs, double noise) {
        return IntStream.range(0, logs.length)
                .mapToDouble(i -> {
                    int from = Math.max(0, Math.min(i - 1, logs.length - 3));
                    double usual = Trends.median(Arrays.copyOfRange(logs, from, from + 3));
                    return Math.abs(logs[i] - usual) > SPIKE * noise ? usual : logs[i];
                })
                .toArray();
    }

    /** Cuts generously, and then takes back the weakest cut until all that are left are beyond doubt. */
    private List<Shift> find(double noise) {
        List<Integer> cuts = partition(2 * Math.log(logs.length) * noise * noise);
        while (cuts.size() > 2) {
            for (int i = 1; i + 1 < cuts.size(); i++) {
                cuts.set(i, bestCut(cuts.get(i - 1), cuts.get(i + 1)));
            }
            int degrees = logs.length - cuts.size() + 1;
            double deviation = Math.max(LEAST_NOISE, Math.sqrt(residual(cuts) / degrees));
            IntToDoubleFunction strength =
                    i -> Math.abs(mean(cuts.get(i), cuts.get(i + 1)) - mean(cuts.get(i - 1), cuts.get(i))) < SMALLEST
                            ? 0
                            : contrast(cuts.get(i - 1), cuts.get(i), cuts.get(i + 1)) / deviation;
            int weakest = IntStream.range(1, cuts.size() - 1)
                    .boxed()
                    .min(Comparator.comparingDouble(strength::applyAsDouble))
                    .orElseThrow();
            // Two cuts can be placed in more ways than one, and so fit noise better.
            double places = Math.pow(logs.length - 2.0 * FEWEST_RUNS + 1, cuts.size() > 3 ? 1.5 : 1);
            if (strength.applyAsDouble(weakest) > new Risk(RISK / 2 / places).standardErrors(degrees)) {
                break;
            }
            cuts.remove(weakest);
        }
        return IntStream.range(1, cuts.size() - 1)
                .mapToObj(i -> new Shift(
                        cuts.get(i),
                        Math.exp(mean(cuts.get(i - 1), cuts.get(i))),
                        Math.exp(mean(cuts.get(i), cuts.get(i + 1)))))
                .toList();
    }

    /** The cuts, with both ends, that leave the least squared error when each costs a penalty. */
    private List<Integer> partition(double penalty) {
        double[] gain = new double[logs.length + 1];
        int[] previous = new int[logs.length + 1];
        Arrays.fill(gain, 1, gain.length, Double.NEGATIVE_INFINITY);
        for (int to = FEWEST_RUNS; to <= logs.length; to++) {
            for (int from = 0; from <= to - FEWEST_RUNS; from++) {
                double with = gain[from] + (to - from) * Math.pow(mean(from, to) - logs[0], 2) - penalty;
                if (with > gain[to]) {
                    gain[to] = with;
                    previous[to] = from;
                }
            }
        }
        List<Integer> cuts = new ArrayList<>(List.of(logs.length));
        while (cuts.get(0) > 0) {
            cuts.add(0, previous[cuts.get(0)]);
        }
        return cuts;
    }

    private int bestCut(int from, int to) {
        return IntStream.rangeClosed(from + FEWEST_RUNS, to - FEWEST_RUNS)
                .boxed()
                .max(Comparator.comparingDouble(cut -> contrast(from, cut, to)))
                .orElseThrow();
    }

    /** The difference of the means on either side of a cut, scaled so that it is as noisy as one run. */
    private double contrast(int from, int cut, int to) {
        return Math.abs(mean(cut, to) - mean(from, cut)) / Math.sqrt(1.0 / (cut - from) + 1.0 / (to - cut));
    }

    private double residual(List<Integer> cuts) {
        return IntStream.range(1, cuts.size())
                .mapToDouble(i -> Arrays.stream(logs, cuts.get(i - 1), cuts.get(i))
                        .map(log -> Math.pow(log - mean(cuts.get(i - 1), cuts.get(i)), 2))
                        .sum())
                .sum();
    }

    private double mean(int from, int to) {
        return (sums[to] - sums[from]) / (to - from);
    }
}
