package dev.tensormark.measure.turns;

import dev.tensormark.measure.Steadying;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.statistics.descriptive.Mean;

/** One fork of each of two or more sides, taking turns from start to end. In a cycle, each has one turn. */
public final class Round {
    /** While the sides warm up side by side, one cycle in so many is still taken in turn, to see what sharing costs. */
    private static final int CYCLES_TO_ONE_ALONE = 8;

    private static final double WORTH_SHARING = 0.55;

    /** Past this, the mean of the threads' times depends on how long an iteration is. */
    private static final double EVEN_THREADS = 1.05;

    /** A shared machine holds a thread up in an odd turn. Only a mean past this is the benchmark's own doing. */
    private static final double STARVED_THREADS = 1.5;

    /** In the order of their turns. */
    private final List<ForkSpec> specs;

    private final TimeLimits limits;
    private final Machine machine;
    private final List<LiveFork> forks = new ArrayList<>();
    private boolean setsUpAlone;
    private Duration leastTimed = Duration.ZERO;
    private double spread;
    private Steadying steadying = Steadying.NONE;

    public Round(List<ForkSpec> specs, TimeLimits limits, Machine machine) {
        this.specs = specs;
        this.limits = limits;
        this.machine = machine;
    }

    /** Makes the sides set up one after the other, for where that is timed. */
    public Round settingUpAlone(boolean alone) {
        setsUpAlone = alone;
        return this;
    }

    /** Makes the sides together be timed for at least so long. */
    public Round timedFor(Duration least) {
        leastTimed = least;
        return this;
    }

    /** Says by what share the ratios of earlier pairs differed. Turns cannot average that out, so it needs fewer of them. */
    Round afterPairsThatDifferedBy(double deviation) {
        spread = deviation;
        return this;
    }

    /** Says which of the forks' options are ours. Only the stalls that those cause are left out. */
    Round steadiedBy(Steadying added) {
        steadying = added;
        return this;
    }

    /** Returns the results in the order of the specs. Unless the user fixed it, each warms up for at least so long. */
    public List<ForkResult> run(Duration leastWarmUp) throws SideFailure {
        long start = machine.clock().getAsLong();
        start(specs.get(0).takesSamples());
        if (specs.get(0).shootsAsDeclared(limits)) {
            shoot();
            return forks.stream().map(fork -> fork.result(true)).toList();
        }
        List<Boolean> warm = warmUp(leastWarmUp);
        measure(machine.since(start));
        stalledCycles().forEach(cycle -> forks.forEach(fork -> fork.measured.remove(cycle.intValue())));

        return IntStream.range(0, forks.size())
                .mapToObj(i -> forks.get(i).result(warm.get(i)))
                .toList();
    }

    /**
     * Serves exactly the warm-up and the iterations that the first spec declares, and keeps absolute times true.
     *
     * @param alone whether even set-up and warm-up must have the machine to themselves
     * @param profiled whether the gc profiler would count the work between turns against the calls
     * @return how many turns each fork had timed
     */
    int runAsDeclared(boolean alone, boolean profiled) throws SideFailure {
        Declared declared = specs.get(0).declared();
        start(true);
        if (specs.get(0).takesSingleShots()) {
            shoot();
            return declared.shots();
        }
        warmUpAsDeclared(declared, alone);
        forks.forEach(LiveFork::suspend);
        Duration turn = forks.stream()
                .map(fork -> TimeLimits.trueTurnFor(fork.call(), profiled))
                .reduce(Duration.ZERO, ObjectUtils::max);
        // A fork must be told of its last turn in the one before.
        int inAnIteration = (int)
                Math.max(declared.shots() == 1 ? 2 : 1, declared.iteration().dividedBy(turn));
        Duration length = declared.iteration().dividedBy(inAnIteration);
        int turns = declared.shots() * inAnIteration;
        for (int left = turns; left > 0; left--) {
            machine.meter().sample();
            for (LiveFork fork : forks) {
                fork.measure(length, left == 2, TimeLimits.leadInFor(fork.call()));
            }
        }
        return turns;
    }

    private void start(boolean settleBeforeSuspending) throws SideFailure {
        for (ForkSpec spec : specs) {
            forks.add(new LiveFork(
                    spec,
                    limits,
                    steadying.heap(),
                    settleBeforeSuspending,
                    spec.shootsAsDeclared(limits)
                            ? warmUpShots(spec) + spec.declared().shots()
                            : 0));
        }
        for (ForkSpec spec : specs) {
            spec.host().awaitFork();
        }
    }

    /** There is always one turn, which holds the set-up and shows how long a call takes. */
    private void warmUpAsDeclared(Declared declared, boolean alone) throws SideFailure {
        List<LiveFork> cold = forks;
        for (int cycle = 0; !cold.isEmpty(); cycle++) {
            warmCycle(cold, !alone && sharesCycle(cycle));
            cold = cold.stream()
                    .filter(fork -> fork.turns() < declared.warmUpShots()
                            || fork.warmUp.seconds() < declared.warmUpTime().toNanos() / 1e9)
                    .toList();
        }
    }

    /** Single shots measure a JVM at a stated age, so there are exactly as many as declared. */
    private void shoot() throws SideFailure {
        forks.forEach(LiveFork::awaitQuiet);
        forks.forEach(LiveFork::suspend);
        for (int shot = 0; !forks.stream().allMatch(LiveFork::hasEnded); shot++) {
            machine.meter().sample();
            for (LiveFork fork : forks) {
                if (shot < warmUpShots(fork.spec)) {
                    fork.beginWarmUpTurn(turn());
                    fork.endWarmUpTurn(false);
                    fork.suspend();
                } else if (!fork.hasEnded()) {
                    fork.measure(turn(), false, Duration.ZERO);
                }
            }
        }
    }

    private int warmUpShots(ForkSpec spec) {
        return limits.warmUp() == null ? spec.declared().warmUpShots() : 0;
    }

    /** Says of each fork whether it got warm. */
    private List<Boolean> warmUp(Duration least) throws SideFailure {
        long start = machine.clock().getAsLong();
        Duration fixed = limits.warmUp();
        double seconds = (fixed == null ? ObjectUtils.max(least, TimeLimits.SHORTEST_WARM_UP) : fixed).toNanos() / 1e9;
        List<Boolean> warm;
        for (int cycle = 0; ; cycle++) {
            warm = forks.stream()
                    .map(fork -> fork.warmUp.seconds() >= seconds && (fixed != null || fork.warmUp.isWarm()))
                    .toList();
            if (!warm.contains(false) || (fixed == null && cycle > 0 && isOutOfWarmUpTime(start))) {
                break;
            }
            warmCycle(forks, sharesCycle(cycle));
        }
        while (forks.stream().anyMatch(LiveFork::isInsideAnIteration)) {
            warmCycle(forks.stream().filter(LiveFork::isInsideAnIteration).toList(), canShare());
        }
        forks.forEach(LiveFork::awaitQuiet);
        forks.forEach(LiveFork::suspend);
        return warm;
    }

    private boolean isOutOfWarmUpTime(long start) {
        return machine.since(start).compareTo(limits.warmUpLimit()) > 0
                || forks.stream()
                        .allMatch(fork ->
                                fork.warmUp.seconds() > limits.longestWarmUp().toSeconds());
    }

    /** The first turn holds a fork's set-up, so all take it at once unless that is timed. */
    private boolean sharesCycle(int cycle) {
        return cycle == 0 ? !setsUpAlone : (cycle % CYCLES_TO_ONE_ALONE != 1 && canShare());
    }

    private boolean canShare() {
        return specs.stream().mapToInt(spec -> spec.id().threads()).sum() <= machine.processors()
                && forks.stream().allMatch(fork -> fork.warmUp.sharedSpeed() > WORTH_SHARING);
    }

    /** Waiting for quiet leaves the processors to the compilers, whose work is most of a warm-up. */
    private void warmCycle(List<LiveFork> some, boolean atOnce) throws SideFailure {
        if (!atOnce) {
            for (LiveFork fork : some) {
                warmAlone(fork);
            }
            return;
        }
        Duration turn = turn();
        for (LiveFork fork : some) {
            fork.beginWarmUpTurn(turn);
        }
        for (LiveFork fork : some) {
            fork.endWarmUpTurn(some.size() > 1);
        }
        some.forEach(LiveFork::awaitQuiet);
    }

    private void warmAlone(LiveFork fork) throws SideFailure {
        fork.beginWarmUpTurn(turn());
        fork.endWarmUpTurn(false);
        fork.awaitQuiet();
    }

    private void measure(Duration preparation) throws SideFailure {
        boolean whole = forks.stream().anyMatch(Round::needsWholeIterations);
        Duration turn = TimeLimits.timedTurnFor(slowestCall());
        Duration cycle =
                forks.stream().map(fork -> ObjectUtils.max(turn, fork.call())).reduce(Duration.ZERO, Duration::plus);
        long fewestCalls =
                Math.max(1, turn.toNanos() / Math.max(1, slowestCall().toNanos()));
        Duration length = ObjectUtils.max(
                leastTimed,
                limits.measurement(preparation, cycle.multipliedBy(TimeLimits.CALLS_FOR_RARE_COSTS / fewestCalls + 1)));
        // Being told to finish, a spliced fork goes on to its iteration's end, and any other takes one more turn.
        Duration ending = forks.stream()
                .map(fork -> fork.spec.spliced() || whole ? fork.iteration() : cycle)
                .reduce(Duration.ZERO, Duration::plus);
        long start = machine.clock().getAsLong();
        boolean finish = false;
        while (!forks.stream().allMatch(LiveFork::hasEnded)) {
            machine.meter().sample();
            Duration atItsEnd = machine.since(start).plus(ending);
            finish |= atItsEnd.compareTo(length) >= 0
                    && standardError() <= Math.max(spread / 2, limits.tolerableError(atItsEnd, preparation));
            for (LiveFork fork : forks) {
                if (!fork.hasEnded()) {
                    fork.measure(whole ? fork.iteration() : turn, finish, Duration.ZERO);
                }
            }
        }
    }

    /** The standard error of the ratio of the first and the last fork's mean costs, from how their cycles differ. */
    private double standardError() {
        List<Integer> stalled = stalledCycles();
        int[] cycles = IntStream.range(0, cycles())
                .filter(cycle -> !stalled.contains(cycle))
                .toArray();
        return PairedCosts.standardError(turns(forks.get(0), cycles), turns(forks.get(forks.size() - 1), cycles));
    }

    private static List<PairedCosts.Turn> turns(LiveFork fork, int[] cycles) {
        return IntStream.of(cycles)
                .mapToObj(cycle -> fork.measured.get(cycle).turn())
                .toList();
    }

    private int cycles() {
        return forks.stream().mapToInt(fork -> fork.measured.size()).min().orElseThrow();
    }

    /**
     * Steadying makes a late compilation stop the benchmark, where plain JMH would have gone on. These are such cycles, the
     * latest first. There are none if an iteration spans turns and must stay whole, or if too few cycles would be left.
     */
    private List<Integer> stalledCycles() {
        List<Integer> stalled = IntStream.range(0, cycles())
                .filter(cycle -> steadying.compiler() && forks.stream().anyMatch(fork -> fork.compiledMuchIn(cycle)))
                .boxed()
                .sorted(Comparator.reverseOrder())
                .toList();
        return stalled.size() > cycles() / 2 || forks.stream().anyMatch(fork -> fork.spec.spliced())
                ? List.of()
                : stalled;
    }

    /**
     * JMH averages the times of its threads. A thread that is starved for a short turn would swamp that mean, so uneven
     * threads take a whole iteration as their turn.
     */
    private static boolean needsWholeIterations(LiveFork fork) {
        List<Score> scores = fork.warmUp.scores();
        CaseId id = fork.spec.id();
        double[] unevenness = scores.stream()
                .skip(scores.size() / 2)
                .mapToDouble(Score::unevenness)
                .toArray();
        return id.mode().equals("avgt")
                && id.threads() > 1
                && (unevenness.length == 0
                        || Trends.median(unevenness) > EVEN_THREADS
                        || Mean.of(unevenness).getAsDouble() > STARVED_THREADS);
    }

    private Duration turn() {
        return TimeLimits.warmUpTurnFor(slowestCall(), forks.get(0).warmUp.seconds());
    }

    private Duration slowestCall() {
        return forks.stream().map(LiveFork::call).max(Comparator.naturalOrder()).orElseThrow();
    }
}
