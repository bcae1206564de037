package dev.tensormark.measure.turns;

import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/** One fork of each of two or more sides, and the steps that they take together. In a cycle, each fork has one turn. */
final class Lockstep {
    /** In the order of their turns. */
    final List<LiveFork> forks = new ArrayList<>();

    private final TimeLimits limits;
    private final Machine machine;

    /** Starts the forks. See {@link LiveFork} for {@code settleFirst}. */
    Lockstep(List<ForkSpec> specs, TimeLimits limits, Machine machine, boolean settleFirst) throws SideFailure {
        this.limits = limits;
        this.machine = machine;
        for (ForkSpec spec : specs) {
            int shots = warmUpShots(spec) + spec.declared().shots();
            forks.add(new LiveFork(spec, limits, settleFirst, spec.shootsAsDeclared(limits) ? shots : 0));
        }
        for (ForkSpec spec : specs) {
            spec.host().awaitFork();
        }
    }

    /** The length of a turn that holds about so many calls. A turn always finishes the call that it is in. */
    static Duration turnOf(int calls, Duration call) {
        return ObjectUtils.median(Tuning.SHORTEST_TURN, call.multipliedBy(calls), Tuning.LONGEST_TURN);
    }

    /** Single shots measure a JVM at a stated age, so each fork takes exactly the shots that it declares. */
    void shootAsDeclared() throws SideFailure {
        suspendAll();
        for (int shot = 0; !haveEnded(); shot++) {
            machine.meter().sample();
            for (LiveFork fork : forks) {
                if (shot < warmUpShots(fork.spec)) {
                    fork.beginWarmUpTurn(Tuning.SHORTEST_TURN);
                    fork.endWarmUpTurn(false);
                    fork.suspend();
                } else if (!fork.hasEnded()) {
                    fork.time(Tuning.SHORTEST_TURN, false, Duration.ZERO);
                }
            }
        }
    }

    /**
     * Whether the forks should take this cycle of a stated warm-up at the same time. The first cycle holds their set-up. Some
     * later ones run each fork alone, so that the shared time can be counted for the work done in it.
     */
    boolean sharesCycle(int cycle) {
        return cycle == 0
                || (cycle % Tuning.CYCLES_FOR_ONE_ALONE != 1
                        && fitTogether()
                        && forks.stream().allMatch(fork -> fork.warmUp.sharedSpeed() > Tuning.SPEED_WORTH_SHARING));
    }

    /** Whether each thread of the forks can have a processor. */
    boolean fitTogether() {
        return forks.stream().mapToInt(fork -> fork.spec.id().threads()).sum() <= machine.processors();
    }

    /** Gives each of these forks one turn of warm-up. Each then waits for its compiler, whose work is most of a warm-up. */
    void warmUpCycle(List<LiveFork> cold, boolean atOnce) throws SideFailure {
        for (List<LiveFork> together :
                atOnce ? List.of(cold) : cold.stream().map(List::of).toList()) {
            for (LiveFork fork : together) {
                fork.beginWarmUpTurn(Tuning.WARM_UP_TURN);
            }
            for (LiveFork fork : together) {
                fork.endWarmUpTurn(together.size() > 1);
            }
            together.forEach(LiveFork::awaitQuiet);
        }
    }

    void suspendAll() {
        forks.forEach(LiveFork::awaitQuiet);
        forks.forEach(LiveFork::suspend);
    }

    boolean haveEnded() {
        return forks.stream().allMatch(LiveFork::hasEnded);
    }

    Duration slowestCall() {
        return forks.stream().map(LiveFork::call).max(Comparator.naturalOrder()).orElseThrow();
    }

    private int warmUpShots(ForkSpec spec) {
        return limits.warmUp() == null ? spec.declared().warmUpShots() : 0;
    }
}
