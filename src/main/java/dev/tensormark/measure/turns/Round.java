package dev.tensormark.measure.turns;

import dev.tensormark.measure.Steadying;
import dev.tensormark.stats.Trends;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Runs one fork of each side for the gate: they warm up until they are warm, and are then timed in alternating turns.
 *
 * @param specs in the order of their turns
 * @param steadying which of the forks' options are ours
 * @param setUpAlone whether the forks set up one after the other, since that is timed
 */
public record Round(List<ForkSpec> specs, TimeLimits limits, Machine machine, Steadying steadying, boolean setUpAlone) {
    /** The median of so many turns shows whether threads are even, and one odd turn does not change it. */
    private static final int TRIAL_TURNS = 3;

    /**
     * The least that a round does.
     *
     * @param warmUp for each fork, unless the user fixed the warm-up
     * @param timing for all forks together
     * @param turn the length of a timed turn
     */
    public record Least(Duration warmUp, Duration timing, Duration turn) {
        public static Least warmUpOf(Duration warmUp) {
            return new Least(warmUp, Duration.ZERO, Duration.ZERO);
        }
    }

    /** Returns the logs in the order of the specs. */
    public List<ForkLog> run(Least least) throws SideFailure {
        long start = machine.clock().getAsLong();
        Lockstep lockstep = new Lockstep(specs, limits, machine, specs.get(0).takesSamples());
        List<LiveFork> forks = lockstep.forks;
        if (specs.get(0).shootsAsDeclared(limits)) {
            lockstep.shootAsDeclared();
            return forks.stream().map(fork -> fork.log(true, steadying.heap())).toList();
        }
        List<Boolean> warm = warmUp(lockstep, least.warmUp);
        if (steadying.compiler()) {
            forks.forEach(LiveFork::compileInBackground);
        }
        Duration turn = evenTurn(
                forks, ObjectUtils.max(least.turn, Lockstep.turnOf(Tuning.CALLS_IN_A_TURN, lockstep.slowestCall())));
        while (forks.stream().anyMatch(LiveFork::isInsideAnIteration)) {
            lockstep.warmUpCycle(
                    forks.stream().filter(LiveFork::isInsideAnIteration).toList(), lockstep.fitTogether());
        }
        lockstep.suspendAll();
        time(lockstep, turn, ObjectUtils.max(least.timing, limits.timing(machine.since(start))));
        return IntStream.range(0, forks.size())
                .mapToObj(i -> forks.get(i).log(warm.get(i), steadying.heap()))
                .toList();
    }

    /** Says of each fork whether it got warm. */
    private List<Boolean> warmUp(Lockstep lockstep, Duration least) throws SideFailure {
        long start = machine.clock().getAsLong();
        Duration fixed = limits.warmUp();
        double seconds = (fixed == null ? least : fixed).toNanos() / 1e9;
        for (int cycle = 0; ; cycle++) {
            List<Boolean> warm = lockstep.forks.stream()
                    .map(fork -> fork.warmUp.seconds() >= seconds && (fixed != null || fork.warmUp.isWarm()))
                    .toList();
            if (!warm.contains(false) || (fixed == null && cycle > 0 && isOutOfWarmUpTime(lockstep, start))) {
                return warm;
            }
            boolean served = cycle > 0 && lockstep.forks.stream().allMatch(fork -> fork.warmUp.seconds() >= seconds);
            boolean atOnce = served ? lockstep.fitTogether() : lockstep.sharesCycle(cycle);
            lockstep.warmUpCycle(lockstep.forks, atOnce && !(cycle == 0 && setUpAlone));
        }
    }

    private boolean isOutOfWarmUpTime(Lockstep lockstep, long start) {
        return machine.since(start).compareTo(limits.warmUpLimit()) > 0
                || lockstep.forks.stream()
                        .allMatch(fork ->
                                fork.warmUp.seconds() > limits.longestWarmUp().toSeconds());
    }

    /**
     * Lengthens the turn until a benchmark's threads are even in it, or it is a whole iteration. JMH averages the threads'
     * times, so the score of threads that starve each other depends on how long they run.
     */
    private Duration evenTurn(List<LiveFork> forks, Duration shortest) throws SideFailure {
        if (!specs.get(0).averagesThreads()) {
            return shortest;
        }
        Duration iteration = forks.stream()
                .map(LiveFork::iteration)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        // Trial turns are warm-up, which the user may have ruled out.
        Duration turn = Duration.ZERO.equals(limits.warmUp()) ? iteration : shortest;
        while (turn.compareTo(iteration) < 0 && !threadsAreEven(forks, turn)) {
            turn = ObjectUtils.min(turn.multipliedBy(Tuning.TURN_GROWTH), iteration);
        }
        return turn;
    }

    private static boolean threadsAreEven(List<LiveFork> forks, Duration turn) throws SideFailure {
        for (LiveFork fork : forks) {
            double[] unevenness = new double[TRIAL_TURNS];
            for (int i = 0; i < unevenness.length; i++) {
                fork.beginWarmUpTurn(turn);
                unevenness[i] = fork.endWarmUpTurn(false).unevenness();
                fork.awaitQuiet();
            }
            if (Trends.median(unevenness) > Tuning.EVEN_THREADS) {
                return false;
            }
        }
        return true;
    }

    private void time(Lockstep lockstep, Duration turn, Duration length) throws SideFailure {
        long start = machine.clock().getAsLong();
        boolean finish = false;
        while (!lockstep.haveEnded()) {
            machine.meter().sample();
            Duration untilTheEnd =
                    lockstep.forks.stream().map(fork -> ending(fork, turn)).reduce(Duration.ZERO, Duration::plus);
            finish |= machine.since(start).plus(untilTheEnd).compareTo(length) >= 0
                    && lockstep.forks.stream().noneMatch(fork -> needsMoreCalls(fork, turn));
            for (LiveFork fork : lockstep.forks) {
                if (!fork.hasEnded()) {
                    fork.time(turn, finish, Duration.ZERO);
                }
            }
        }
    }

    /** How long a fork goes on after it is told to finish: to its iteration's end if that spans turns, and else for a turn. */
    private static Duration ending(LiveFork fork, Duration turn) {
        return fork.spec.spliced() ? fork.iteration() : ObjectUtils.max(turn, fork.call());
    }

    /** Whether the fork would end with too few calls to have met a rare cost, and the pair can afford enough. */
    private boolean needsMoreCalls(LiveFork fork, Duration turn) {
        Duration needed = fork.call().multipliedBy(Tuning.CALLS_FOR_RARE_COSTS);
        return fork.timed().plus(ending(fork, turn)).compareTo(needed) < 0
                && needed.multipliedBy(specs.size()).compareTo(limits.timeForRareCosts()) <= 0;
    }
}
