package dev.tensormark.measure.turns;

import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Runs rivals' forks in lockstep for exactly the warm-up and the iterations that the first one declares. Their times are
 * reported as they are, so the turns are longer than the gate's and begin with untimed calls.
 *
 * @param alone whether even set-up and warm-up must have the machine to themselves
 * @param profiled whether the gc profiler runs, which counts what is allocated between turns against the calls
 */
record DeclaredRound(List<ForkSpec> specs, Machine machine, boolean alone, boolean profiled) {
    private static final int CALLS_IN_A_TURN = 50;

    /** With so many calls, what the harness allocates for a turn is a small part of a byte for each. */
    private static final int CALLS_IN_A_PROFILED_TURN = 1_000_000;

    /** Returns how many turns each fork was timed for. */
    int run() throws SideFailure {
        Declared declared = specs.get(0).declared();
        Lockstep lockstep = new Lockstep(specs, new TimeLimits(null, null), machine, true);
        if (specs.get(0).takesSingleShots()) {
            lockstep.shootAsDeclared();
            return declared.shots();
        }
        warmUp(lockstep, declared);
        lockstep.forks.forEach(LiveFork::suspend);
        Duration call = lockstep.slowestCall();
        Duration turn = ObjectUtils.max(
                Lockstep.turnOf(CALLS_IN_A_TURN, call), call.multipliedBy(profiled ? CALLS_IN_A_PROFILED_TURN : 1));
        // A fork must be told of its last turn in the one before, so it needs two at least.
        int inAnIteration = (int)
                Math.max(declared.shots() == 1 ? 2 : 1, declared.iteration().dividedBy(turn));
        Duration length = declared.iteration().dividedBy(inAnIteration);
        int turns = declared.shots() * inAnIteration;
        for (int left = turns; left > 0; left--) {
            machine.meter().sample();
            for (LiveFork fork : lockstep.forks) {
                fork.time(length, left == 2, leadInFor(fork.call()));
            }
        }
        return turns;
    }

    /** There is always one turn, which holds the set-up and shows how long a call takes. */
    private void warmUp(Lockstep lockstep, Declared declared) throws SideFailure {
        List<LiveFork> cold = lockstep.forks;
        for (int cycle = 0; !cold.isEmpty(); cycle++) {
            lockstep.warmUpCycle(cold, !alone && lockstep.sharesCycle(cycle));
            cold = cold.stream()
                    .filter(fork -> fork.turns() < declared.warmUpShots()
                            || fork.warmUp.seconds() < declared.warmUpTime().toNanos() / 1e9)
                    .toList();
        }
    }

    /** A call that outlasts any turn hardly feels a cold start, and an untimed one before it would double the time. */
    private static Duration leadInFor(Duration call) {
        return call.compareTo(Tuning.LONGEST_TURN) > 0
                ? Duration.ZERO
                : Lockstep.turnOf(CALLS_IN_A_TURN, call).dividedBy(5);
    }
}
