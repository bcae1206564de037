package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.lockstep.Player.Score;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** One side's fork while it lives. */
final class Fork {
    private static final Duration QUIET_LIMIT = Duration.ofMillis(300);
    private static final int PATIENT_TURNS = 3;

    final Seat seat;
    final WarmUp warmUp = new WarmUp();
    final List<Score> measured = new ArrayList<>();

    private final Pace pace;
    private @Nullable Score latest;
    private @Nullable String printed;
    private Duration turn = Duration.ZERO;
    private Instant timedFrom = Instant.EPOCH;
    private int batch;
    private int turns;
    private int restlessTurns;

    /** Starts it. It ends after so many turns, or for 0 when it is told to. */
    Fork(Seat seat, Pace pace, int turnsInAll) throws SideFailure {
        this.seat = seat;
        this.pace = pace;
        seat.player().startFork(seat.id(), seat.jvmArgs(), turnsInAll);
    }

    void beginWarmUpTurn(Duration length) throws SideFailure {
        Declared declared = seat.declared();
        Duration iteration = ObjectUtils.min(declared.warmUpIteration(), pace.longestIteration(), pace.warmUp());
        begin(
                length,
                iteration,
                (seat.takesSingleShots() ? declared.warmUp() : declared.measurement()).batch(),
                true,
                false,
                Duration.ZERO);
    }

    void endWarmUpTurn(boolean shared) throws SideFailure {
        warmUp.add(end(), shared);
    }

    /** A whole turn with nothing else running, which ends only when the fork is quiet or gone. */
    void measure(Duration length, boolean finish, Duration leadIn) throws SideFailure {
        if (measured.isEmpty()) {
            timedFrom = Instant.now();
        }
        begin(length, iteration(), seat.declared().measurement().batch(), false, finish, leadIn);
        Score score = end();
        measured.add(score);
        if (score.last()) {
            printed = seat.player().awaitEnd();
        } else {
            awaitQuiet();
        }
    }

    /** One that is always busy is given less time. */
    void awaitQuiet() {
        boolean hopeless = restlessTurns > PATIENT_TURNS + turns / 2;
        if (!seat.player().awaitQuiet(hopeless ? ObjectUtils.min(turn, QUIET_LIMIT) : QUIET_LIMIT)) {
            restlessTurns++;
        }
    }

    Duration iteration() {
        return ObjectUtils.min(seat.declared().iteration(), pace.longestIteration());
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
                .reduce(latest.seconds() * seat.id().threads() / latest.calls(), Math::max);
        return Duration.ofNanos((long) (slowest * 1e9));
    }

    long latestCalls() {
        return latest == null ? 1 : latest.calls();
    }

    Half toHalf(boolean warm) {
        return new Half(warmUp, warm, measured, requireNonNull(printed), restlessTurns > turns / 2, timedFrom);
    }

    private void begin(Duration length, Duration iteration, int batch, boolean warming, boolean finish, Duration leadIn)
            throws SideFailure {
        turn = length;
        this.batch = batch;
        seat.player()
                .go(new Player.Order(
                        length, seat.spliced() ? iteration : Duration.ZERO, batch, warming, finish, leadIn));
    }

    private Score end() throws SideFailure {
        turns++;
        latest = seat.player().awaitScore().dividedBy(seat.perCall() ? batch : 1);
        return latest;
    }
}
