package dev.tensormark.measure.turns;

import dev.tensormark.measure.Steadying;
import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/**
 * Runs pairs of forks for one case.
 *
 * @param apart whether the two forks run one after the other, since they cannot be alive together
 * @param setUpAlone whether they set up one after the other, since that is timed
 */
public record PairRunner(
        ForkSpec base,
        ForkSpec next,
        TimeLimits limits,
        Machine machine,
        boolean apart,
        boolean setUpAlone,
        Steadying steadying) {
    private static final int PAIRS_FOR_A_SPREAD = 3;

    /** JMH's score is for a whole batch, so batches of two sizes are compared call by call. */
    public PairRunner {
        if (base.batch() != next.batch()) {
            base = base.scoringOneCall();
            next = next.scoringOneCall();
        }
    }

    public List<ForkSpec> specs() {
        return List.of(base, next);
    }

    public PairRunner with(ForkSpec otherBase, ForkSpec otherNext) {
        return new PairRunner(otherBase, otherNext, limits, machine, apart, setUpAlone, steadying);
    }

    public PairRunner compilingInTheBackground() {
        return new PairRunner(base, next, limits, machine, apart, setUpAlone, steadying.heapAlone());
    }

    public PairRunner takingSamples() {
        return with(base.takingSamples(), next.takingSamples());
    }

    /** Going first has a small effect of its own, so the sides take it in turn from pair to pair. */
    public ForkPair run(List<ForkPair> earlier, Duration leastWarmUp, Duration leastTimed) throws SideFailure {
        long start = machine.clock().getAsLong();
        int baseIndex = earlier.size() % 2;
        List<String> options = steadying.options(earlier.size(), liveBytes(earlier));
        List<ForkSpec> order = (baseIndex == 0 ? Stream.of(base, next) : Stream.of(next, base))
                .map(spec -> spec.with(options))
                .toList();
        List<ForkResult> results = new ArrayList<>();
        for (List<ForkSpec> together : apart ? order.stream().map(List::of).toList() : List.of(order)) {
            results.addAll(new Round(together, limits, machine)
                    .steadiedBy(steadying)
                    .settingUpAlone(setUpAlone)
                    .timedFor(leastTimed)
                    .afterPairsThatDifferedBy(spread(earlier))
                    .run(leastWarmUp));
        }
        ForkResult ofBase = results.get(baseIndex);
        return new ForkPair(ofBase, results.get(1 - baseIndex).withSamplesIn(ofBase.unit()), machine.since(start));
    }

    /** What was added to the JVMs of these pairs, in a sentence. */
    public Optional<String> note(List<ForkPair> pairs) {
        return steadying.note(liveBytes(pairs));
    }

    /** By their typical turns, which a pause or a stall does not move. */
    private static double spread(List<ForkPair> pairs) {
        return pairs.size() < PAIRS_FOR_A_SPREAD
                ? 0
                : StandardDeviation.of(pairs.stream()
                                .map(ForkPair::logRatios)
                                .mapToDouble(Trends::median)
                                .toArray())
                        .getAsDouble();
    }

    /** The first pair shows it, so that all later ones get one heap. */
    private static long liveBytes(List<ForkPair> pairs) {
        return pairs.stream()
                .limit(1)
                .flatMap(ForkPair::results)
                .mapToLong(ForkResult::liveBytes)
                .max()
                .orElse(0);
    }
}
