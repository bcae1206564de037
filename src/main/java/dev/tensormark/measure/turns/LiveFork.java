package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** One side's fork while it lives. */
final class LiveFork {
    private static final Duration QUIET_LIMIT = Duration.ofMillis(300);
    private static final int PATIENT_TURNS = 3;

    final ForkSpec spec;
    final WarmUp warmUp = new WarmUp();
    final List<Score> measured = new ArrayList<>();

    private final TimeLimits limits;
    private final Pauses pauses;
    private final boolean settlesFirst;

    /** Every timed turn, those that are later left out included. */
    private final List<PairedCosts.Turn> uncorrected = new ArrayList<>();

    private @Nullable Score latest;
    private @Nullable String printed;
    private Message.TakeTurn turn = new Message.TakeTurn();
    private Instant timedFrom = Instant.EPOCH;

    private int turns;
    private int restlessTurns;
    private boolean unstopped;

    /**
     * Starts it. It ends after so many turns, or for 0 when it is told to.
     *
     * @param settlesFirst whether it may go quiet before it is suspended. A thread pool that is stopped while it spins holds up
     *     the first calls of the next turn, which nearly doubled ONNX Runtime's p99.
     */
    LiveFork(ForkSpec spec, TimeLimits limits, boolean preTouched, boolean settlesFirst, int turnsInAll)
            throws SideFailure {
        this.spec = spec;
        this.limits = limits;
        this.settlesFirst = settlesFirst;
        pauses = new Pauses(preTouched);

        spec.host().startFork(spec, turnsInAll);
    }

    void beginWarmUpTurn(Duration length) throws SideFailure {
        Declared declared = spec.declared();
        Duration iteration = ObjectUtils.min(declared.warmUpIteration(), limits.longestIteration(), limits.warmUp());
        Message.TakeTurn order = new Message.TakeTurn();
        order.batch = (spec.takesSingleShots() ? declared.warmUp() : declared.measurement()).batch();
        order.warmUp = true;
        begin(length, iteration, order);
    }

    void endWarmUpTurn(boolean shared) throws SideFailure {
        warmUp.add(end(), shared);
    }

    /** A whole turn with nothing else running, which ends only when the fork is stopped or gone. */
    void measure(Duration length, boolean finish, Duration leadIn) throws SideFailure {
        if (measured.isEmpty()) {
            timedFrom = Instant.now();
        }
        Message.TakeTurn order = new Message.TakeTurn();
        order.batch = spec.batch();
        order.finish = finish;
        order.leadIn = leadIn;
        begin(length, iteration(), order);
        Score score = end();
        measured.add(score);
        uncorrected.add(score.turn());
        if (score.last()) {
            printed = spec.host().awaitEnd();
        } else {
            suspend();
        }
    }

    /**
     * Keeps the fork from working until its next turn. Its threads would slow the other side, and what they got done meanwhile,
     * such as compiling or emptying a queue, would cost it nothing.
     */
    void suspend() {
        if (settlesFirst) {
            awaitQuiet();
        }
        unstopped |= !spec.host().suspend();
        if (!settlesFirst) {
            awaitQuiet();
        }
    }

    /** A fork that has never gone quiet is waited for less long. */
    void awaitQuiet() {
        boolean hopeless = restlessTurns > PATIENT_TURNS + turns / 2;
        if (!spec.host().awaitQuiet(hopeless ? ObjectUtils.min(turn.length, QUIET_LIMIT) : QUIET_LIMIT)) {
            restlessTurns++;
        }
    }

    Duration iteration() {
        return ObjectUtils.min(spec.declared().iteration(), limits.longestIteration());
    }

    /** Whether compiling took over a third of the timed turn with this index. */
    boolean compiledMuchIn(int index) {
        long before =
                index == 0 ? warmUp.compileMillis() : measured.get(index - 1).compileMillis();
        Score timed = measured.get(index);
        return timed.compileMillis() - before > 1e3 * timed.seconds() / 3;
    }

    boolean isInsideAnIteration() {
        return latest != null && !latest.closes();
    }

    int turns() {
        return turns;
    }

    boolean hasEnded() {
        return printed != null;
    }

    /** The time of a call in its latest turn, of the slowest member if it is a group. */
    Duration call() {
        if (latest == null) {
            return Duration.ZERO;
        }
        double slowest = latest.members().values().stream()
                .reduce(latest.seconds() * spec.id().threads() / latest.calls(), Math::max);
        return Duration.ofNanos((long) (slowest * 1e9));
    }

    ForkResult result(boolean warm) {
        double kept =
                PairedCosts.Turn.meanCost(measured.stream().map(Score::turn).toList());
        return new ForkResult(
                warmUp,
                warm,
                measured,
                requireNonNull(printed),
                unstopped && restlessTurns > turns / 2,
                timedFrom,
                Math.log(PairedCosts.Turn.meanCost(uncorrected) / kept));
    }

    private void begin(Duration length, Duration iteration, Message.TakeTurn order) throws SideFailure {
        order.length = length;
        order.iteration = spec.spliced() ? iteration : Duration.ZERO;
        turn = order;
        spec.host().go(order);
    }

    private Score end() throws SideFailure {
        turns++;
        latest = spec.host().awaitScore().dividedBy(spec.perCall() ? turn.batch : 1);
        return spec.takesSingleShots() ? latest : pauses.settle(latest, turn.length);
    }
}
