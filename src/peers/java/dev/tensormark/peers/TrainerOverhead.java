package dev.tensormark.peers;

import dev.tensormark.workload.training.TrainingWorkload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;

/** Prints what the trainer adds to the plain loop, from runs that alternate in one process, as for Lightning. */
final class TrainerOverhead {
    private static final List<String> LOOPS = List.of("vanilla", "trainer", "trainer-logged");
    private static final int WARM_UP_ROUNDS = 6;

    private TrainerOverhead() {}

    /** Takes a task and a number of rounds. Each round runs every loop for one epoch, in shuffled order. */
    public static void main(String[] args) {
        List<TrainingWorkload> loops = LOOPS.stream()
                .map(loop -> TrainingWorkload.prepare(Map.of("task", args[0], "loop", loop, "epochs", "1")))
                .toList();
        int rounds = Integer.parseInt(args[1]);
        double[][] logNanos = new double[loops.size()][rounds];
        List<Integer> order = new ArrayList<>(List.of(0, 1, 2));
        Random random = new Random(1);
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (int loop : order) {
                long start = System.nanoTime();
                loops.get(loop).train(round);
                logNanos[loop][Math.max(0, round)] = Math.log((double) (System.nanoTime() - start));
            }
        }
        for (int loop = 1; loop < loops.size(); loop++) {
            double[] own = logNanos[loop];
            double[] ratios = IntStream.range(0, rounds)
                    .mapToDouble(round -> own[round] - logNanos[0][round])
                    .toArray();
            double mean = Mean.of(ratios).getAsDouble();
            double margin = TDistribution.of(rounds - 1).inverseCumulativeProbability(0.975)
                    * Math.sqrt(Variance.of(ratios).getAsDouble() / rounds);
            System.out.printf(
                    Locale.ROOT,
                    "%s, %s: %+.2f%% (%+.2f%% to %+.2f%%)%n",
                    args[0],
                    LOOPS.get(loop),
                    100 * Math.expm1(mean),
                    100 * Math.expm1(mean - margin),
                    100 * Math.expm1(mean + margin));
        }
        loops.forEach(TrainingWorkload::close);
    }
}
