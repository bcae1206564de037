package dev.tensormark.report;

import dev.tensormark.gate.Comparison;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Metric;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A case as named values at full precision: the common content of the JSON and CSV forms. */
final class CaseFields {
    private CaseFields() {}

    static Map<String, Object> of(MeasuredCase one) {
        Map<String, Object> fields = identity(one.id(), CaseRecord.Status.OK);
        fields.putAll(metric(one.primary()));
        if (!one.primary().forkMeans().isEmpty()) {
            fields.put("forks", one.primary().forkMeans().size());
        }
        Latency latency = one.latency();
        if (latency != null) {
            fields.put("samples", latency.samples());
            Latency.PERCENTS.forEach(percent -> fields.put("p" + percent, latency.at(percent)));
            for (int percent : MeasuredCase.PER_CAMERA_PERCENTS) {
                Double perCamera = one.perCamera(percent);
                if (perCamera != null) {
                    fields.put("perCameraP" + percent, perCamera);
                }
            }
            fields.put("tooFewSamples", latency.tooFew());
        }
        if (one.load() != null) {
            fields.put(
                    "load",
                    new TreeMap<>(Map.of(
                            "otherProcesses",
                            one.load().otherProcesses(),
                            "hypervisor",
                            one.load().hypervisor())));
        }
        fields.put("facts", one.facts());
        Map<String, Object> secondary = new LinkedHashMap<>();
        one.measurement().secondary().forEach((name, metric) -> secondary.put(name, metric(metric)));
        fields.put("secondary", secondary);
        fields.put("source", one.source());
        return fields;
    }

    static Map<String, Object> of(UnmeasuredCase one) {
        Map<String, Object> fields = identity(one.record().id(), one.record().status());
        fields.put("reason", one.reason());
        fields.put("source", one.source());
        return fields;
    }

    static Map<String, @Nullable Object> of(Comparison one, String source) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("benchmark", one.id().benchmark());
        fields.put("params", one.id().params());
        fields.put("againstBenchmark", one.against().benchmark());
        fields.put("against", one.against().params());
        fields.put("ratio", one.ratio());
        fields.put("low", one.low());
        fields.put("high", one.high());
        fields.put("rounds", one.rounds());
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
