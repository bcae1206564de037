package dev.tensormark.report;

import dev.tensormark.common.Values;
import dev.tensormark.gate.Comparison;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Load;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A measured case with all that is reported about it.
 *
 * @param record null for a bare JMH file
 * @param firstRival what its ratio is against, which may be the case itself; null if it took turns with none
 * @param latency null unless single calls were sampled
 */
public record MeasuredCase(
        String source,
        Measurement measurement,
        @Nullable CaseRecord record,
        @Nullable CaseRecord firstRival,
        @Nullable Latency latency) {
    static final List<Integer> PER_CAMERA_PERCENTS = List.of(50, 95);

    /** JMH keeps about 20 samples a millisecond, and thins out those of shorter calls. */
    private static final double THINNED_BELOW_SECONDS = 50e-6;

    static List<MeasuredCase> allOf(Results results) {
        List<CaseRecord> measured =
                results.run() == null ? List.of() : results.run().withStatus(CaseRecord.Status.OK);
        Map<CaseId, CaseRecord> records = new HashMap<>();
        measured.forEach(planned -> records.put(planned.id(), planned));
        return results.measurements().stream()
                .map(measurement -> {
                    CaseRecord record = records.get(measurement.id());
                    return new MeasuredCase(
                            results.source(),
                            measurement,
                            record,
                            record == null
                                    ? null
                                    : Comparison.firstRival(record, measured).orElse(null),
                            measurement.calls() == null ? null : Latency.of(measurement.calls()));
                })
                .toList();
    }

    /** What its fixture found; empty for a bare JMH file. */
    public Map<String, Object> facts() {
        return record == null ? Map.of() : record.facts();
    }

    /** Against its first rival; empty for that one itself. */
    public Optional<Comparison> comparison() {
        return record == null || firstRival == null ? Optional.empty() : Comparison.of(record, firstRival);
    }

    /** Empty unless the two took turns. */
    Optional<Comparison> against(MeasuredCase other) {
        return record == null || other.record == null || !source.equals(other.source)
                ? Optional.empty()
                : Comparison.of(record, other.record);
    }

    @Nullable
    Load load() {
        return record == null ? null : record.load();
    }

    public CaseId id() {
        return measurement.id();
    }

    public Metric primary() {
        return measurement.primary();
    }

    public String param(String name) {
        return id().params().getOrDefault(name, "");
    }

    /** The call's time over its batch, in which each row is one camera. Null where that has no meaning. */
    @Nullable
    public Double perCamera(int percent) {
        return latency == null || measurement.cameras() == 0 ? null : latency.at(percent) / measurement.cameras();
    }

    /** Whether the score can be drawn or ranked. */
    public boolean hasExactScore() {
        return !primary().approximate()
                && primary().score() > 0
                && Double.isFinite(primary().score());
    }

    /** The case as each of its forks alone would score it. */
    List<MeasuredCase> forks() {
        return primary().forkMeans().stream()
                .map(mean -> new Metric(mean, primary().unit(), false, List.of()))
                .map(fork -> new Measurement(id(), fork, Map.of(), null, List.of(), measurement.conditions()))
                .map(fork -> new MeasuredCase(source, fork, record, null, null))
                .toList();
    }

    boolean isThinned() {
        return latency != null && measurement.unit().toCost(primary().score()) < THINNED_BELOW_SECONDS;
    }

    /** The mean time of one call, whatever the mode, the unit, the threads and JMH's batch size. NaN where it is unknown. */
    public double secondsPerCall() {
        int calls = NumberUtils.toInt(measurement.conditions().get(Measurement.BATCH_SIZE), 1);
        return measurement.secondsPerOperation() / calls;
    }

    /** A parameter's value, or NaN if it is absent or no number. */
    public double number(String name) {
        return NumberUtils.toDouble(param(name), Double.NaN);
    }

    @Nullable
    public Double secondary(String name) {
        Metric metric = measurement.secondary().get(name);
        return metric == null ? null : metric.score();
    }

    /** What the fixture found in use, with what was asked for where that differs. */
    public String inUse(String name) {
        String asked = param(name);
        String used = String.valueOf(facts().getOrDefault(name, ""));
        if (used.isEmpty() || used.equals(asked)) {
            return asked;
        }
        // What a model computes in by itself comes after a plus, and is no departure from what was asked.
        return used.startsWith(asked + "+")
                ? used
                : used + (asked.equals(Values.AUTO) ? " (auto)" : " (asked: " + asked + ")");
    }
}
