package dev.tensormark.measure.turns;

import dev.tensormark.stats.Trends;
import dev.tensormark.stats.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One fork's turns before it is timed, and whether they show that it is warm. */
public final class WarmUp {
    private static final int RECENT_TURNS = 16;

    private final List<Turn> turns = new ArrayList<>();
    private boolean levelled;

    /**
     * A turn, with what follows from the turns before it.
     *
     * @param compiling whether the compiler was busy during the turn
     * @param served the seconds of warm-up up to the turn's end, counted as if the fork had run alone
     */
    private record Turn(TakenTurn taken, boolean compiling, double served) {
        double logCost() {
            return Math.log(taken.score().turn().cost());
        }

        long compileMillis() {
            return taken.score().compileMillis();
        }
    }

    static WarmUp of(List<TakenTurn> taken) {
        WarmUp warmUp = new WarmUp();
        taken.forEach(warmUp::add);
        return warmUp;
    }

    void add(TakenTurn turn) {
        Score score = turn.score();
        boolean compiling =
                score.compileMillis() - compileMillis() > Tuning.IDLE_COMPILER_SHARE * score.seconds() * 1e3;
        turns.add(new Turn(turn, compiling, seconds() + score.seconds() * (turn.shared() ? sharedSpeed() : 1)));
    }

    public double seconds() {
        return turns.isEmpty() ? 0 : latest().served;
    }

    long compileMillis() {
        return turns.isEmpty() ? 0 : latest().compileMillis();
    }

    List<TakenTurn> turns() {
        return turns.stream().map(Turn::taken).toList();
    }

    /** The fork's recent speed beside another fork over its speed alone, at most 1. Turns with compiling do not count. */
    double sharedSpeed() {
        List<Turn> recent = turns.subList(Math.max(0, turns.size() - RECENT_TURNS), turns.size());
        double[] alone = logCostsWithIdleCompiler(recent, false);
        double[] shared = logCostsWithIdleCompiler(recent, true);
        return alone.length == 0 || shared.length == 0
                ? 1
                : Math.min(1, Math.exp(Trends.median(alone) - Trends.median(shared)));
    }

    /**
     * Whether the compiler is idle and the scores have levelled off. Scores that were level once stay so while the compiler
     * is idle, since the machine's drift would seldom let both forks be level at the same moment.
     */
    boolean isWarm() {
        boolean idle = seconds() >= Tuning.BUSY_COMPILER_SECONDS || compilerIsIdle();
        levelled = idle && (levelled || Trends.isLevel(recentLogCosts(), Tuning.LEVEL_SCORES));
        return levelled;
    }

    /** How much the cost grew during the second half of the warm-up, as a logarithm. */
    public double growth() {
        return Trends.step(
                turns.stream().skip(turns.size() / 2).mapToDouble(Turn::logCost).toArray());
    }

    /** The median cost in each of so many equal spans of the warm-up. A span inside one long turn has that turn's cost. */
    public double[] logCosts(int spans) {
        return IntStream.range(0, spans)
                .mapToDouble(span -> {
                    double from = seconds() * span / spans;
                    double to = seconds() * (span + 1) / spans;
                    return Trends.median(IntStream.range(0, turns.size())
                            .filter(i -> turns.get(i).served > from && (i == 0 || turns.get(i - 1).served < to))
                            .mapToDouble(i -> turns.get(i).logCost())
                            .toArray());
                })
                .toArray();
    }

    private Turn latest() {
        return turns.get(turns.size() - 1);
    }

    private static double[] logCostsWithIdleCompiler(List<Turn> some, boolean shared) {
        return some.stream()
                .filter(turn -> !turn.compiling && turn.taken.shared() == shared)
                .mapToDouble(Turn::logCost)
                .toArray();
    }

    /** The costs of the latest turns: at most the second half of the warm-up, and enough of them to show a trend. */
    private double[] recentLogCosts() {
        int from = turns.size() / 2;
        while (turns.size() - from > RECENT_TURNS && seconds() - turns.get(from).served > Tuning.LEVEL_SECONDS) {
            from++;
        }
        return turns.stream().skip(from).mapToDouble(Turn::logCost).toArray();
    }

    private boolean compilerIsIdle() {
        for (int i = turns.size() - 2; i >= 0; i--) {
            double span = seconds() - turns.get(i).served;
            if (span >= Math.max(Tuning.IDLE_COMPILER_SECONDS, seconds() / 4)) {
                return compileMillis() - turns.get(i).compileMillis() < Tuning.IDLE_COMPILER_SHARE * span * 1e3;
            }
        }
        return false;
    }
}
