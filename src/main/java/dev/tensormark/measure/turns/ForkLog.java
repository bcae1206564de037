package dev.tensormark.measure.turns;

import dev.tensormark.stats.Trends;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was measured of one fork, with no correction.
 *
 * @param warm false if the fork was timed before it was warm
 * @param preTouched whether we gave the fork a pre-touched heap
 * @param meanOfThreads whether each score is the mean of several threads' times over less than an iteration
 * @param restless whether the fork could not be suspended between its turns, and mostly stayed busy then
 * @param cutIteration the declared iteration, if the fork needed whole iterations and got shorter ones
 * @param timedFromMillis when its first timed turn began, since the epoch
 * @param facts what its fixture published
 */
public record ForkLog(
        List<TakenTurn> warmUp,
        List<TakenTurn> timed,
        boolean warm,
        boolean preTouched,
        boolean meanOfThreads,
        boolean restless,
        @Nullable Duration cutIteration,
        long timedFromMillis,
        Map<String, Object> facts) {
    public ForkLog {
        warmUp = List.copyOf(warmUp);
        timed = List.copyOf(timed);
        Validate.isTrue(timed.stream().anyMatch(turn -> turn.score().closes()), "a fork has no timed iteration");
    }

    /** The median imbalance between its threads in a timed turn; 1 if there is none. */
    double unevenness() {
        return Trends.median(
                timed.stream().mapToDouble(turn -> turn.score().unevenness()).toArray());
    }

    /** Whether its threads starved each other in most timed turns, although the trial turns were even. */
    boolean needsLongerTurns() {
        return meanOfThreads && unevenness() > Tuning.EVEN_THREADS;
    }

    Duration timedTurn() {
        return Duration.ofNanos(Math.round(1e9 * timed.get(0).orderedSeconds()));
    }
}
