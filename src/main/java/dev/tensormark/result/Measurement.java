package dev.tensormark.result;

import dev.tensormark.common.facts.Cameras;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What JMH measured for one case.
 *
 * @param secondary what profilers and counters added, by name
 * @param calls the times of single calls in the primary unit, from all forks; null unless JMH sampled them
 * @param shots the time of each single shot in the primary unit, fork after fork; empty in other modes
 * @param conditions the JVM and the settings that the file states, by name
 */
public record Measurement(
        CaseId id,
        Metric primary,
        Map<String, Metric> secondary,
        @Nullable Histogram calls,
        List<Double> shots,
        Map<String, String> conditions) {

    /** The condition that says how many calls make one operation. */
    public static final String BATCH_SIZE = "measurement batch size";

    /** The condition that tells masked values apart. It is compared and never shown. */
    public static final String SECRETS = "digest of masked values";

    private static final double ROUNDING = 0.01;

    public Measurement {
        secondary = secondary.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(secondary));
        shots = List.copyOf(shots);
        conditions = Map.copyOf(conditions);
    }

    /** The same numbers under a fuller id than their file gave. */
    public Measurement named(CaseId fuller) {
        return new Measurement(fuller, primary, secondary, calls, shots, conditions);
    }

    /** A score is the mean of its raw data, so one that is not was edited, or belongs to other data. */
    public boolean contradictsItsRawData() {
        DoubleSummaryStatistics forks =
                primary.forkMeans().stream().mapToDouble(Double::doubleValue).summaryStatistics();
        if (forks.getCount() == 0 || !Double.isFinite(primary.score())) {
            return false;
        }
        // Forks that take samples weigh as much as they have calls.
        double mean = calls != null
                ? calls.mean()
                : id.mode().equals("sample")
                        ? Math.max(forks.getMin(), Math.min(forks.getMax(), primary.score()))
                        : forks.getAverage();
        return !(Math.abs(primary.score() - mean) <= ROUNDING * primary.score());
    }

    public ScoreUnit unit() {
        return ScoreUnit.parse(primary.unit()).orElseThrow();
    }

    /**
     * The mean time that a thread takes for one operation. JMH's throughput is the sum of all threads, so this is NaN where a
     * text table does not say how many ran.
     */
    public double secondsPerOperation() {
        double seconds = unit().toCost(primary.score());
        return !unit().isRate()
                ? seconds
                : id.threads() == CaseId.UNKNOWN_THREADS ? Double.NaN : seconds * id.threads();
    }

    /** How many cameras one call serves: the batch of an inference call, and 0 for anything else. */
    public int cameras() {
        return Cameras.inACall(id.shortName(), id.params());
    }
}
