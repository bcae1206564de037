package dev.tensormark.lockstep;

import dev.tensormark.measure.LoadMeter;
import dev.tensormark.result.CaseId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;

/** One fork of each of two or more sides, taking turns from start to end. */
final class Heat {
    /** While the sides warm up side by side, one round in so many is still taken in turn, to see what sharing costs. */
    private static final int ROUNDS_TO_ONE_ALONE = 8;

    private static final double WORTH_SHARING = 0.55;

    /** Past this, the mean of the threads' times depends on how long an iteration is. */
    private static final double EVEN_THREADS = 1.05;

    /** In the order of their turns. */
    private final List<Seat> seats;

    private final Pace pace;
    private final Machine machine;
    private final List<Fork> forks = new ArrayList<>();
    private boolean setsUpAlone;
    private Duration leastTimed = Duration.ZERO;

    /** What taking turns needs of the machine. */
    record Machine(int processors, LongSupplier clock, LoadMeter meter) {
        static Machine real() {
            return new Machine(Runtime.getRuntime().availableProcessors(), System::nanoTime, new LoadMeter());
        }
    }

    Heat(List<Seat> seats, Pace pace, Machine machine) {
        this.seats = seats;
        this.pace = pace;
        this.machine = machine;
    }

    /** Makes the sides set up one after the other, for where that is timed. */
    Heat settingUpAlone(boolean alone) {
        setsUpAlone = alone;
        return this;
    }

    /** Makes the sides together be timed for at least so long. */
    Heat timedFor(Duration least) {
        leastTimed = least;
        return this;
    }

    /** Returns the halves in the order of the seats. Unless the user fixed it, each warms up for at least so long. */
    List<Half> run(Duration leastWarmUp) throws SideFailure {
        long start = machine.clock.getAsLong();
        start();
        if (seats.get(0).shootsAsDeclared(pace)) {
            shoot();
            return forks.stream().map(fork -> fork.toHalf(true)).toList();
        }
        List<Boolean> warm = warmUp(leastWarmUp);
        measure(since(start));
        return IntStream.range(0, forks.size())
                .mapToObj(i -> forks.get(i).toHalf(warm.get(i)))
                .toList();
    }

    /**
     * Serves exactly the warm-up and the iterations that the first seat declares, and keeps absolute times true.
     *
     * @param alone whether even set-up and warm-up must have the machine to themselves
     * @param profiled whether the gc profiler would count the work between turns against the calls
     * @return how many turns each fork had timed
     */
    int runAsDeclared(boolean alone, boolean profiled) throws SideFailure {
        Declared declared = seats.get(0).declared();
        start();
        if (seats.get(0).takesSingleShots()) {
            shoot();
            return declared.shots();
        }
        warmUpAsDeclared(declared, alone);
        Duration turn = forks.stream()
                .map(fork -> Pace.trueTurnFor(fork.call(), profiled))
                .reduce(Duration.ZERO, ObjectUtils::max);
        // A fork must be told of its last turn in the one before.
        int inAnIteration = (int)
                Math.max(declared.shots() == 1 ? 2 : 1, declared.iteration().dividedBy(turn));
        Duration length = declared.iteration().dividedBy(inAnIteration);
        int turns = declared.shots() * inAnIteration;
        for (int left = turns; left > 0; left--) {
            machine.meter.sample();
            for (Fork fork : forks) {
                fork.measure(length, left == 2, Pace.leadInFor(fork.call()));
            }
        }
        return turns;
    }

    private void start() throws SideFailure {
        for (Seat seat : seats) {
            forks.add(new Fork(
                    seat,
                    pace,
                    seat.shootsAsDeclared(pace)
                            ? warmUpShots(seat) + seat.declared().shots()
                            : 0));
        }
        for (Seat seat : seats) {
            seat.player().awaitFork();
        }
    }

    /** There is always one turn, which holds the set-up and shows how long a call takes. */
    private void warmUpAsDeclared(Declared declared, boolean alone) throws SideFailure {
        List<Fork> cold = forks;
        for (int round = 0; !cold.isEmpty(); round++) {
            warmRound(cold, !alone && sharesRound(round));
            cold = cold.stream()
                    .filter(fork -> fork.turns() < declared.warmUpShots()
                            || fork.warmUp.seconds() < declared.warmUpTime().toNanos() / 1e9)
                    .toList();
        }
    }

    /** Single shots measure a JVM at a stated age, so there are exactly as many as declared. */
    private void shoot() throws SideFailure {
        forks.forEach(Fork::awaitQuiet);
        for (int shot = 0; !forks.stream().allMatch(Fork::hasEnded); shot++) {
            machine.meter.sample();
            for (Fork fork : forks) {
                if (shot < warmUpShots(fork.seat)) {
                    warmAlone(fork);
                } else if (!fork.hasEnded()) {
                    fork.measure(turn(), false, Duration.ZERO);
                }
            }
        }
    }

    private int warmUpShots(Seat seat) {
        return pace.warmUp() == null ? seat.declared().warmUpShots() : 0;
    }

    /** Says of each fork whether it got warm. */
    private List<Boolean> warmUp(Duration least) throws SideFailure {
        long start = machine.clock.getAsLong();
        Duration fixed = pace.warmUp();
        double seconds = (fixed == null ? ObjectUtils.max(least, Pace.SHORTEST_WARM_UP) : fixed).toNanos() / 1e9;
        List<Boolean> warm;
        for (int round = 0; ; round++) {
            warm = forks.stream()
                    .map(fork -> fork.warmUp.seconds() >= seconds && (fixed != null || fork.warmUp.isWarm()))
                    .toList();
            if (!warm.contains(false) || (fixed == null && round > 0 && isOutOfWarmUpTime(start))) {
                break;
            }
            warmRound(forks, sharesRound(round));
        }
        while (forks.stream().anyMatch(Fork::isInsideAnIteration)) {
            warmRound(forks.stream().filter(Fork::isInsideAnIteration).toList(), canShare());
        }
        forks.forEach(Fork::awaitQuiet);
        return warm;
    }

    private boolean isOutOfWarmUpTime(long start) {
        return since(start).compareTo(pace.warmUpLimit()) > 0
                || forks.stream()
                        .allMatch(fork ->
                                fork.warmUp.seconds() > pace.longestWarmUp().toSeconds());
    }

    /** The first turn holds a fork's set-up, so all take it at once unless that is timed. */
    private boolean sharesRound(int round) {
        return round == 0 ? !setsUpAlone : (round % ROUNDS_TO_ONE_ALONE != 1 && canShare());
    }

    private boolean canShare() {
        return seats.stream().mapToInt(seat -> seat.id().threads()).sum() <= machine.processors
                && forks.stream().allMatch(fork -> fork.warmUp.sharedSpeed() > WORTH_SHARING);
    }

    /** Waiting for quiet leaves the processors to the compilers, whose work is most of a warm-up. */
    private void warmRound(List<Fork> some, boolean atOnce) throws SideFailure {
        if (!atOnce) {
            for (Fork fork : some) {
                warmAlone(fork);
            }
            return;
        }
        Duration turn = turn();
        for (Fork fork : some) {
            fork.beginWarmUpTurn(turn);
        }
        for (Fork fork : some) {
            fork.endWarmUpTurn(some.size() > 1);
        }
        some.forEach(Fork::awaitQuiet);
    }

    private void warmAlone(Fork fork) throws SideFailure {
        fork.beginWarmUpTurn(turn());
        fork.endWarmUpTurn(false);
        fork.awaitQuiet();
    }

    private void measure(Duration preparation) throws SideFailure {
        boolean whole = forks.stream().anyMatch(Heat::needsWholeIterations);
        Duration turn = turn();
        Duration round =
                forks.stream().map(fork -> ObjectUtils.max(turn, fork.call())).reduce(Duration.ZERO, Duration::plus);
        long fewestCalls = forks.stream().mapToLong(Fork::latestCalls).min().orElseThrow();
        Duration length = ObjectUtils.max(
                leastTimed,
                pace.measurement(preparation, round.multipliedBy(Pace.CALLS_FOR_RARE_COSTS / fewestCalls + 1)));
        // Being told to finish, a spliced fork goes on to its iteration's end, and any other takes one more turn.
        Duration ending = forks.stream()
                .map(fork -> fork.seat.spliced() || whole ? fork.iteration() : round)
                .reduce(Duration.ZERO, Duration::plus);
        long start = machine.clock.getAsLong();
        while (!forks.stream().allMatch(Fork::hasEnded)) {
            machine.meter.sample();
            boolean finish = since(start).plus(ending).compareTo(length) >= 0;
            for (Fork fork : forks) {
                if (!fork.hasEnded()) {
                    fork.measure(whole ? fork.iteration() : turn, finish, Duration.ZERO);
                }
            }
        }
    }

    /**
     * JMH averages the times of its threads. A thread that is starved for a short turn would swamp that mean, so uneven
     * threads take a whole iteration as their turn.
     */
    private static boolean needsWholeIterations(Fork fork) {
        List<Player.Score> scores = fork.warmUp.scores();
        CaseId id = fork.seat.id();
        return id.mode().equals("avgt")
                && id.threads() > 1
                && scores.stream()
                                .skip(scores.size() / 2)
                                .mapToDouble(Player.Score::unevenness)
                                .average()
                                .orElse(Double.MAX_VALUE)
                        > EVEN_THREADS;
    }

    private Duration turn() {
        return Pace.turnFor(
                forks.stream().map(Fork::call).max(Comparator.naturalOrder()).orElseThrow());
    }

    private Duration since(long start) {
        return Duration.ofNanos(machine.clock.getAsLong() - start);
    }
}
