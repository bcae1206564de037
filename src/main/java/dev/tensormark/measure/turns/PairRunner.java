package dev.tensormark.measure.turns;

import dev.tensormark.measure.Steadying;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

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

    public PairRunner takingSamples() {
        return with(base.takingSamples(), next.takingSamples());
    }

    /** Going first has a small effect of its own, so the sides alternate in that from pair to pair. */
    public ForkPair run(List<ForkPair> earlier, Duration leastWarmUp, Duration leastTimed) throws SideFailure {
        long start = machine.clock().getAsLong();
        int baseIndex = earlier.size() % 2;
        List<String> options = steadying.options(earlier.size());
        List<ForkSpec> order = (baseIndex == 0 ? Stream.of(base, next) : Stream.of(next, base))
                .map(spec -> spec.with(options))
                .toList();
        Duration leastTurn = earlier.isEmpty() || !base.averagesThreads()
                ? Duration.ZERO
                : turnAfter(earlier.get(earlier.size() - 1).log());
        List<ForkLog> logs = new ArrayList<>();
        for (List<ForkSpec> together : apart ? order.stream().map(List::of).toList() : List.of(order)) {
            logs.addAll(new Round(together, limits, machine, steadying, setUpAlone)
                    .run(new Round.Least(leastWarmUp, leastTimed, leastTurn)));
        }
        return ForkPair.of(new PairLog(
                logs.get(baseIndex),
                logs.get(1 - baseIndex),
                machine.since(start),
                machine.meter().lap()));
    }

    /** Threads that needed long turns in one pair will need them again, and longer ones if they still starved each other. */
    private Duration turnAfter(PairLog pair) {
        Duration turn = pair.base().timedTurn();
        return pair.base().needsLongerTurns() || pair.next().needsLongerTurns()
                ? ObjectUtils.min(
                        turn.multipliedBy(Tuning.TURN_GROWTH), base.declared().iteration(), limits.longestIteration())
                : turn;
    }
}
