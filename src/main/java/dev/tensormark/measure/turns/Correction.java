package dev.tensormark.measure.turns;

import dev.tensormark.stats.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The ways in which short turns in a steadied fork differ from an iteration of plain JMH, and how each is undone. */
public enum Correction {
    /**
     * Adds a garbage collection between two turns to the next turn. A collection starts in whichever thread finds the young
     * generation used up. That is often the thread that passes the turns on, although the garbage is the benchmark's.
     */
    PAUSES_BETWEEN_TURNS,

    /**
     * Leaves out the kernel's share of a pause in which a pre-touched heap grew. The JVM touches the new pages inside that
     * pause, which plain JMH never waits for.
     */
    HEAP_GROWTH,

    /**
     * Gives every turn the fork's usual imbalance between its threads. JMH averages the threads' times, so a thread that
     * stood still for one short turn would swamp the mean, although it hardly matters in a whole iteration.
     */
    STARVED_THREADS;

    /** The scores of the fork's timed turns, with these corrections. */
    static List<Score> apply(Set<Correction> chosen, ForkLog fork) {
        // A larger imbalance comes from turns that were too short, and the next pair gets longer ones.
        double usualUnevenness = Math.min(fork.unevenness(), Tuning.EVEN_THREADS);
        long heapSize = fork.warmUp().isEmpty()
                ? Long.MAX_VALUE
                : fork.warmUp().get(fork.warmUp().size() - 1).score().paused().heapSize();
        List<Score> scores = new ArrayList<>();
        for (TakenTurn turn : fork.timed()) {
            Score.Paused paused = turn.score().paused();
            boolean touched = chosen.contains(HEAP_GROWTH) && fork.preTouched() && paused.heapSize() > heapSize;
            heapSize = paused.heapSize();
            Score score = withPauses(turn, touched ? paused.kernelShare() : 0, chosen.contains(PAUSES_BETWEEN_TURNS));
            scores.add(
                    chosen.contains(STARVED_THREADS) && fork.meanOfThreads()
                            ? score.withCostTimes(usualUnevenness / score.unevenness())
                            : score);
        }
        return scores;
    }

    private static Score withPauses(TakenTurn turn, double shareLeftOut, boolean addPauseBefore) {
        Score score = turn.score();
        // A single shot has no ordered length. It is a whole iteration, so it holds the same pauses as under plain JMH.
        if (turn.orderedSeconds() == 0) {
            return score;
        }
        // The calls take less than the turn if a fixture runs between them. The fixture's part of a pause is never
        // timed.
        double timed = Math.min(score.seconds(), turn.orderedSeconds());
        double bytes = score.bytes() * score.turn().operations();
        double shareOfGarbage = bytes < 0 ? 1 : bytes / (bytes + Tuning.HARNESS_BYTES_IN_A_TURN);
        double before = addPauseBefore ? score.paused().before() * shareOfGarbage * timed / turn.orderedSeconds() : 0;
        double inTurn =
                Math.max(timed, score.seconds() - shareLeftOut * score.paused().inTurn());
        return score.taking(inTurn + (1 - shareLeftOut) * before);
    }
}
