package dev.tensormark.lockstep;

import dev.tensormark.lockstep.Player.Score;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** One fork of each side, taking turns from start to end. */
final class ForkPair {
    private static final Duration QUIET_LIMIT = Duration.ofMillis(300);
    /** A compiler rests when it took less than this share of its side's time for a while. It never quite stops. */
    private static final double RESTING_SHARE = 0.15;

    private static final Duration RESTING_TIME = Duration.ofMillis(150);

    private static final int RECENT_ROUNDS = 3;

    /** In the order of their turns. */
    private final List<Player> sides;

    private final Pace pace;
    private final LongSupplier clock;
    private final List<Round> rounds = new ArrayList<>();
    private final List<String> printed = new ArrayList<>();
    private final int[] restless = new int[2];
    private Duration turn = Pace.turnFor(Duration.ZERO);

    /** Both sides' turns, and the time they took with handing over. */
    private record Round(List<Score> scores, Duration time) {}

    /**
     * What one side did in the measured turns.
     *
     * @param restless whether it mostly stayed busy after its turns
     */
    record Half(List<Score> scores, String printed, boolean restless) {
        List<PairedCosts.Turn> turns() {
            return scores.stream().map(Score::turn).toList();
        }

        long calls() {
            return scores.stream().mapToLong(Score::calls).sum();
        }
    }

    ForkPair(List<Player> sides, Pace pace, LongSupplier clock) {
        this.sides = sides;
        this.pace = pace;
        this.clock = clock;
    }

    /** Runs forks that have been started, and returns their halves in the order of the sides. */
    List<Half> run() throws SideFailure {
        long start = clock.getAsLong();
        warmUp();
        int firstMeasured = rounds.size();
        Duration length = pace.measurement(since(start), timeForRareCosts());
        long measuring = clock.getAsLong();
        while (since(measuring).plus(expectedRound().multipliedBy(2)).compareTo(length) < 0) {
            playRound(Stage.MIDDLE);
        }
        playRound(Stage.BEFORE_LAST);
        playRound(Stage.LAST);
        List<Round> measured = rounds.subList(firstMeasured, rounds.size());
        return IntStream.range(0, 2)
                .mapToObj(i -> new Half(
                        measured.stream().map(round -> round.scores.get(i)).toList(),
                        printed.get(i),
                        restless[i] > rounds.size() / 2))
                .toList();
    }

    private void warmUp() throws SideFailure {
        // The first turn holds a fork's set-up, which nobody times, so both take it at once.
        for (Player side : sides) {
            side.awaitFork();
            side.go(turn, false);
        }
        List<Score> first = List.of(sides.get(0).awaitScore(), sides.get(1).awaitScore());
        for (Player side : sides) {
            side.awaitQuiet(QUIET_LIMIT);
        }
        Duration spent = first.stream().map(ForkPair::timeOf).reduce(Duration.ZERO, Duration::plus);
        rounds.add(new Round(first, spent));
        while (true) {
            turn = Pace.turnFor(slowerCall());
            if (pace.isWarm(spent, expectedRound(), compilerRests())) {
                return;
            }
            spent = spent.plus(playRound(Stage.MIDDLE).time);
        }
    }

    private enum Stage {
        MIDDLE,
        BEFORE_LAST,
        LAST
    }

    private Round playRound(Stage stage) throws SideFailure {
        long start = clock.getAsLong();
        List<Score> scores = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            Player side = sides.get(i);
            side.go(turn, stage == Stage.BEFORE_LAST);
            scores.add(side.awaitScore());
            if (stage == Stage.LAST) {
                printed.add(side.awaitEnd());
            } else if (!side.awaitQuiet(restless[i] > RECENT_ROUNDS + rounds.size() / 2 ? turn : QUIET_LIMIT)) {
                restless[i]++;
            }
        }
        Round round = new Round(scores, since(start));
        rounds.add(round);
        return round;
    }

    private boolean compilerRests() {
        long millis = 0;
        for (int since = rounds.size() - 2; since >= 0; since--) {
            millis += rounds.get(since + 1).time.toMillis();
            if (millis >= RESTING_TIME.toMillis()) {
                Round before = rounds.get(since);
                double allowed = RESTING_SHARE * millis / 2;
                return IntStream.range(0, 2)
                        .allMatch(i -> last().scores.get(i).compileMillis()
                                        - before.scores.get(i).compileMillis()
                                < allowed);
            }
        }
        return false;
    }

    private Duration timeForRareCosts() {
        long fewestCalls = last().scores.stream().mapToLong(Score::calls).min().orElseThrow();
        return expectedRound().multipliedBy(Pace.CALLS_FOR_RARE_COSTS / fewestCalls + 1);
    }

    /** The shortest recent round, since a stall or the compiler may have stretched the others. */
    private Duration expectedRound() {
        return recent().stream().map(Round::time).min(Comparator.naturalOrder()).orElseThrow();
    }

    private Duration slowerCall() {
        return last().scores.stream()
                .map(score -> timeOf(score).dividedBy(score.calls()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private List<Round> recent() {
        // The first round had no handing over, so it counts only while it is the only one.
        return rounds.subList(Math.max(Math.min(1, rounds.size() - 1), rounds.size() - RECENT_ROUNDS), rounds.size());
    }

    private Round last() {
        return rounds.get(rounds.size() - 1);
    }

    private static Duration timeOf(Score score) {
        return Duration.ofNanos((long) (score.turn().cost() * score.turn().operations() * 1e9));
    }

    private Duration since(long start) {
        return Duration.ofNanos(clock.getAsLong() - start);
    }
}
