package dev.tensormark.measure.turns;

import dev.tensormark.stats.Trends;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One fork's turns before it is timed, and what they say about whether it is warm. */
public final class WarmUp {
    /** A compiler rests when it took less than this share of its side's time for a while. It never quite stops. */
    private static final double RESTING_SHARE = 0.1;

    private static final double RESTING_SECONDS = 0.1;

    /** Code that keeps making classes never lets it rest, so after this long level scores are enough. */
    private static final double COMPILER_EXCUSED_SECONDS = 20;

    private static final int RECENT_TURNS = 16;

    /** Scores are level when they move by no more than this between the halves of that time. */
    private static final double LEVEL = 0.005;

    private static final double LEVEL_SECONDS = 2;

    private final List<Turn> turns = new ArrayList<>();
    private boolean levelled;

    /**
     * One turn.
     *
     * @param shared whether the other side ran meanwhile
     * @param compiling whether its compiler was at work
     * @param served the seconds of warm-up up to its end, counted as if the fork had been alone
     */
    private record Turn(Score score, boolean shared, boolean compiling, double served) {
        double logCost() {
            return Math.log(score.turn().cost());
        }
    }

    void add(Score score, boolean shared) {
        long compiled = score.compileMillis() - compileMillis();
        boolean compiling = compiled > RESTING_SHARE * score.seconds() * 1e3;
        turns.add(new Turn(score, shared, compiling, seconds() + score.seconds() * (shared ? sharedSpeed() : 1)));
    }

    public double seconds() {
        return turns.isEmpty() ? 0 : turns.get(turns.size() - 1).served;
    }

    long compileMillis() {
        return turns.isEmpty() ? 0 : turns.get(turns.size() - 1).score.compileMillis();
    }

    List<Score> scores() {
        return turns.stream().map(Turn::score).toList();
    }

    /** Its recent speed beside the other side over its speed alone, and at most 1. Turns with compiling say nothing of that. */
    double sharedSpeed() {
        List<Turn> recent = turns.stream()
                .skip(Math.max(0, turns.size() - RECENT_TURNS))
                .filter(turn -> !turn.compiling)
                .toList();
        double[] alone = recent.stream()
                .filter(turn -> !turn.shared)
                .mapToDouble(Turn::logCost)
                .toArray();
        double[] shared =
                recent.stream().filter(Turn::shared).mapToDouble(Turn::logCost).toArray();
        return alone.length == 0 || shared.length == 0
                ? 1
                : Math.min(1, Math.exp(Trends.median(alone) - Trends.median(shared)));
    }

    /**
     * Whether its compiler rests and its scores have levelled off. Once level they stay so while the compiler rests,
     * since the machine's drift would seldom let both sides be level at one moment.
     */
    boolean isWarm() {
        boolean rests = seconds() >= COMPILER_EXCUSED_SECONDS || compilerRests();
        levelled = rests && (levelled || Trends.isLevel(recentLogCosts(), LEVEL) || iterationsAreLevel());
        return levelled;
    }

    /** How much its cost grew over its second half, as a logarithm. */
    public double movement() {
        return Trends.step(
                turns.stream().skip(turns.size() / 2).mapToDouble(Turn::logCost).toArray());
    }

    /** The typical cost in each of so many equal spans of its time. A span inside one long turn has that turn's. */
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

    /** Those of the latest turns, which are enough to halve and at most the second half. */
    private double[] recentLogCosts() {
        int from = turns.size() / 2;
        while (turns.size() - from > RECENT_TURNS && seconds() - turns.get(from).served > LEVEL_SECONDS) {
            from++;
        }
        return turns.stream().skip(from).mapToDouble(Turn::logCost).toArray();
    }

    /** A cost may change within each iteration, and be the same from one to the next. */
    private boolean iterationsAreLevel() {
        List<Score> all = scores();
        if (all.stream().allMatch(Score::closes)) {
            return false;
        }
        List<List<Score>> whole = ForkResult.iterations(all);
        return whole.size() > 1
                && Trends.isLevel(
                        whole.stream()
                                .skip(Math.min(whole.size() / 2, whole.size() - 2L))
                                .mapToDouble(one ->
                                        Math.log(ForkResult.pooled(one, "").cost()))
                                .toArray(),
                        LEVEL);
    }

    private boolean compilerRests() {
        Turn last = turns.get(turns.size() - 1);
        for (int i = turns.size() - 2; i >= 0; i--) {
            double span = last.served - turns.get(i).served;
            if (span >= Math.max(RESTING_SECONDS, last.served / 4)) {
                return last.score.compileMillis() - turns.get(i).score.compileMillis() < RESTING_SHARE * span * 1e3;
            }
        }
        return false;
    }
}
