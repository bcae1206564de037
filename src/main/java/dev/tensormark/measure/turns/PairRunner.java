package dev.tensormark.measure.turns;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs pairs of forks for one case.
 *
 * @param apart whether the two forks run one after the other, since they cannot be alive together
 * @param setUpAlone whether they set up one after the other, since that is timed
 */
public record PairRunner(
        ForkSpec base, ForkSpec next, TimeLimits limits, Machine machine, boolean apart, boolean setUpAlone) {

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
        return new PairRunner(otherBase, otherNext, limits, machine, apart, setUpAlone);
    }

    public PairRunner takingSamples() {
        return with(base.takingSamples(), next.takingSamples());
    }

    /** Going first has a small effect of its own, so the base does in pairs with an even number, and the new side in the others. */
    public ForkPair run(int number, Duration leastWarmUp, Duration leastTimed) throws SideFailure {
        long start = machine.clock().getAsLong();
        int baseIndex = number % 2;
        List<ForkSpec> order = baseIndex == 0 ? List.of(base, next) : List.of(next, base);
        List<ForkResult> results = new ArrayList<>();
        for (List<ForkSpec> together : apart ? order.stream().map(List::of).toList() : List.of(order)) {
            results.addAll(new Round(together, limits, machine)
                    .settingUpAlone(setUpAlone)
                    .timedFor(leastTimed)
                    .run(leastWarmUp));
        }
        ForkResult ofBase = results.get(baseIndex);
        return new ForkPair(ofBase, results.get(1 - baseIndex).withSamplesIn(ofBase.unit()), machine.since(start));
    }
}
