package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.measure.FixtureFacts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** One side's fork while it runs. It passes turns to the fork and logs them. */
final class LiveFork {
    private static final Duration QUIET_LIMIT = Duration.ofMillis(300);
    private static final int PATIENT_TURNS = 3;

    final ForkSpec spec;
    final WarmUp warmUp = new WarmUp();

    private final List<TakenTurn> timed = new ArrayList<>();
    private final TimeLimits limits;
    private final boolean settlesFirst;

    private @Nullable Score latest;
    private @Nullable String printed;
    private Message.TakeTurn order = new Message.TakeTurn();
    private boolean switchesCompiler;
    private long timedFromMillis;
    private double timedSeconds;
    private long timedCalls;

    private int turns;
    private int restlessTurns;
    private boolean couldNotBeSuspended;

    /**
     * Starts the fork.
     *
     * @param settlesFirst whether the fork may go quiet before it is suspended. A thread pool that is stopped while it spins
     *     holds up the first calls of the next turn, which can double a p99.
     * @param turnsInAll after which the fork ends; 0 if it goes on until it is told to finish
     */
    LiveFork(ForkSpec spec, TimeLimits limits, boolean settlesFirst, int turnsInAll) throws SideFailure {
        this.spec = spec;
        this.limits = limits;
        this.settlesFirst = settlesFirst;
        spec.host().startFork(spec, turnsInAll);
    }

    /** Undoes {@code -Xbatch} from the next turn on. */
    void compileInBackground() {
        switchesCompiler = true;
    }

    void beginWarmUpTurn(Duration length) throws SideFailure {
        Declared declared = spec.declared();
        Duration iteration = ObjectUtils.min(declared.warmUpIteration(), limits.longestIteration(), limits.warmUp());
        Message.TakeTurn next = new Message.TakeTurn();
        next.batch = (spec.takesSingleShots() ? declared.warmUp() : declared.measurement()).batch();
        next.warmUp = true;
        begin(length, iteration, next);
    }

    Score endWarmUpTurn(boolean shared) throws SideFailure {
        TakenTurn turn = end(shared);
        warmUp.add(turn);
        return turn.score();
    }

    /** Times one turn with nothing else running, and returns when the fork is suspended or gone. */
    void time(Duration length, boolean finish, Duration leadIn) throws SideFailure {
        if (timed.isEmpty()) {
            timedFromMillis = System.currentTimeMillis();
        }
        Message.TakeTurn next = new Message.TakeTurn();
        next.batch = spec.batch();
        next.finish = finish;
        next.leadIn = leadIn;
        begin(length, iteration(), next);
        TakenTurn turn = end(false);
        timed.add(turn);
        timedSeconds += turn.score().seconds();
        timedCalls += turn.score().calls();
        if (turn.score().last()) {
            printed = spec.host().awaitEnd();
        } else {
            suspend();
        }
    }

    /**
     * Keeps the fork from working until its next turn. Otherwise its threads would slow the other side, and work such as
     * compiling or emptying a queue would cost it nothing.
     */
    void suspend() {
        if (settlesFirst) {
            awaitQuiet();
        }
        couldNotBeSuspended |= !spec.host().suspend();
        if (!settlesFirst) {
            awaitQuiet();
        }
    }

    /** Waits until the fork stops using the processor. The wait is shorter for a fork that seldom does. */
    void awaitQuiet() {
        boolean seldomQuiet = restlessTurns > PATIENT_TURNS + turns / 2;
        if (!spec.host().awaitQuiet(seldomQuiet ? ObjectUtils.min(order.length, QUIET_LIMIT) : QUIET_LIMIT)) {
            restlessTurns++;
        }
    }

    Duration iteration() {
        return ObjectUtils.min(spec.declared().iteration(), limits.longestIteration());
    }

    boolean isInsideAnIteration() {
        return latest != null && !latest.closes();
    }

    int turns() {
        return turns;
    }

    Duration timed() {
        return Duration.ofNanos((long) (timedSeconds * 1e9));
    }

    boolean hasEnded() {
        return printed != null;
    }

    /** The time of one call in the timed turns, or else in the latest turn. For a group it is that of the slowest method. */
    Duration call() {
        if (latest == null) {
            return Duration.ZERO;
        }
        double mean = timed.isEmpty() ? latest.seconds() / latest.calls() : timedSeconds / timedCalls;
        double slowest =
                latest.members().values().stream().reduce(mean * spec.id().threads(), Math::max);
        return Duration.ofNanos((long) (slowest * 1e9));
    }

    /** What was measured, once the fork has ended. */
    ForkLog log(boolean warm, boolean preTouched) {
        boolean wholeIterations = spec.averagesThreads() && order.length.compareTo(iteration()) >= 0;
        Duration declared = spec.declared().iteration();
        return new ForkLog(
                warmUp.turns(),
                timed,
                warm,
                preTouched,
                spec.averagesThreads() && !wholeIterations && spec.declared().members() == 1,
                couldNotBeSuspended && restlessTurns > turns / 2,
                (spec.spliced() || wholeIterations) && declared.compareTo(iteration()) > 0 ? declared : null,
                timedFromMillis,
                facts());
    }

    private Map<String, Object> facts() {
        try {
            return FixtureFacts.foundIn(requireNonNull(printed));
        } catch (IOException someoneElsesLine) {
            return Map.of();
        }
    }

    private void begin(Duration length, Duration iteration, Message.TakeTurn next) throws SideFailure {
        next.length = length;
        next.iteration = spec.spliced() ? iteration : Duration.ZERO;
        next.compileInBackground = switchesCompiler;
        switchesCompiler = false;
        order = next;
        spec.host().go(next);
    }

    private TakenTurn end(boolean shared) throws SideFailure {
        turns++;
        latest = spec.host().awaitScore().dividedBy(spec.perCall() ? order.batch : 1);
        return new TakenTurn(latest, spec.takesSingleShots() ? 0 : order.length.toNanos() / 1e9, shared);
    }
}
