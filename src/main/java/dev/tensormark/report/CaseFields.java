package dev.tensormark.report;

import dev.tensormark.gate.Comparison;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Load;
import dev.tensormark.result.Metric;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A case as named values at full precision: the common content of the JSON and CSV forms. */
final class CaseFields {
    private CaseFields() {}

    static Map<String, Object> of(MeasuredCase row) {
        Map<String, Object> fields = identity(row.id(), CaseRecord.Status.OK);
        fields.putAll(metric(row.primary()));
        if (!row.primary().forkMeans().isEmpty()) {
            fields.put("forks", row.primary().forkMeans().size());
        }
        Latency latency = row.latency();
        if (latency != null) {
            fields.put("samples", latency.samples());
            Latency.PERCENTS.forEach(percent -> fields.put("p" + percent, latency.at(percent)));
            for (int percent : MeasuredCase.PER_CAMERA_PERCENTS) {
                Double perCamera = row.perCamera(percent);
                if (perCamera != null) {
                    fields.put("perCameraP" + percent, perCamera);
                }
            }
            fields.put("tooFewSamples", latency.tooFew());
        }
        Load load = row.load();
        if (load != null) {
            fields.put(
                    "load",
                    new TreeMap<>(Map.of("otherProcesses", load.otherProcesses(), "hypervisor", load.hypervisor())));
        }
        fields.put("facts", row.facts());
        Map<String, Object> secondary = new LinkedHashMap<>();
        row.measurement().secondary().forEach((name, metric) -> secondary.put(name, metric(metric)));
        fields.put("secondary", secondary);
        fields.put("source", row.source());
        return fields;
    }

    static Map<String, Object> of(UnmeasuredCase row) {
        Map<String, Object> fields = identity(row.record().id(), row.record().status());
        fields.put("reason", row.reason());
        fields.put("source", row.source());
        return fields;
    }

    static Map<String, @Nullable Object> of(Comparison row, String source) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("benchmark", row.id().benchmark());
        fields.put("params", row.id().params());
        fields.put("againstBenchmark", row.against().benchmark());
        fields.put("against", row.against().params());
        fields.put("ratio", row.ratio());
        fields.put("low", row.low());
        fields.put("high", row.high());
        fields.put("rounds", row.rounds());
        fields.put("source", source);
        return fields;
    }

    private static Map<String, Object> identity(CaseId id, CaseRecord.Status status) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("benchmark", id.benchmark());
        fields.put("mode", id.mode());
        if (id.threads() != CaseId.UNKNOWN_THREADS) {
            fields.put("threads", id.threads());
        }
        fields.put("params", id.params());
        fields.put("status", status.toString());
        return fields;
    }

    private static Map<String, Object> metric(Metric metric) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("score", metric.score());
        fields.put("unit", metric.unit());
        if (metric.approximate()) {
            fields.put("approximate", true);
        }
        return fields;
    }
}
