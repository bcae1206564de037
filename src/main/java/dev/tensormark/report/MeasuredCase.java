package dev.tensormark.report;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A measured case with all that is reported about it.
 *
 * @param facts what its fixture found; empty for a bare JMH file
 * @param latency null unless single calls were sampled
 */
record MeasuredCase(
        String source,
        Measurement measurement,
        Map<String, Object> facts,
        @Nullable Latency latency) {
    static final List<Integer> PER_CAMERA_PERCENTS = List.of(50, 95);

    /** JMH keeps about 20 samples a millisecond, and thins out those of shorter calls. */
    private static final double THINNED_BELOW_NANOS = 50_000;

    private static final Map<String, Double> NANOS = Map.of("ns/op", 1.0, "us/op", 1e3, "ms/op", 1e6, "s/op", 1e9);

    static List<MeasuredCase> allOf(Results results) {
        Map<CaseId, Map<String, Object>> facts = new HashMap<>();
        if (results.run() != null) {
            results.run().cases().forEach(one -> facts.put(one.id(), one.facts()));
        }
        return results.measurements().stream()
                .map(measurement -> new MeasuredCase(
                        results.source(),
                        measurement,
                        facts.getOrDefault(measurement.id(), Map.of()),
                        measurement.calls() == null ? null : Latency.of(measurement.calls())))
                .toList();
    }

    CaseId id() {
        return measurement.id();
    }

    Metric primary() {
        return measurement.primary();
    }

    String param(String name) {
        return id().params().getOrDefault(name, "");
    }

    String fact(String name) {
        return String.valueOf(facts.getOrDefault(name, ""));
    }

    boolean isInference() {
        return id().shortName().startsWith("MaskInferenceBenchmark.");
    }

    /** The call's time over its batch, in which each row is one camera. Null where that has no meaning. */
    @Nullable
    Double perCamera(int percent) {
        int batch = NumberUtils.toInt(param("batch").strip());
        boolean applies = isInference() && id().method().equals("infer") && batch > 0;
        return applies && latency != null ? latency.at(percent) / batch : null;
    }

    boolean isThinned() {
        return latency != null
                && primary().score() * NANOS.getOrDefault(primary().unit(), Double.NaN) < THINNED_BELOW_NANOS;
    }
}
