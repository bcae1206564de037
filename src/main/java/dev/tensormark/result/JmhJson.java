package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.UnreadableFileException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Reads the file that JMH writes with {@code -rf json}, one case at a time. */
final class JmhJson {
    private static final ObjectMapper JSON = JsonFiles.mapper().build();
    private static final String JVM_OPTIONS = "JVM options";

    private final JsonParser parser;
    /** Nearly every case states the same conditions, so one copy serves, and one slow search for secrets. */
    private final Map<Map<String, Object>, Map<String, String>> knownConditions = new HashMap<>();

    private JmhJson(JsonParser parser) {
        this.parser = parser;
    }

    static List<Measurement> read(Path file, Reader in) throws IOException {
        try (JsonParser parser = JSON.createParser(in)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw new UnreadableFileException(
                        file, "is not a JMH result. Give a run folder, or the file that JMH writes with -rf json.");
            }
            return new JmhJson(parser).readList();
        }
    }

    private List<Measurement> readList() throws IOException {
        List<Measurement> measurements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            Measurement next = toMeasurement(JSON.readValue(parser, Entry.class));
            Optional<String> objection =
                    JmhFile.objection(next.id(), next.primary().unit(), measurements.size() + 1);
            if (objection.isPresent()) {
                throw problem(objection.get());
            }
            measurements.add(next);
        }
        if (parser.nextToken() != null) {
            throw problem("more follows the list of results");
        }
        return measurements;
    }

    private Measurement toMeasurement(@Nullable Entry entry) throws IOException {
        if (entry == null || entry.benchmark == null || entry.mode == null) {
            throw problem("a result has no benchmark name or no mode");
        }
        Map<String, String> params = new TreeMap<>(requireNonNullElse(entry.params, Map.of()));
        if (params.containsValue(null)) {
            throw problem("a parameter of " + entry.benchmark + " has no value");
        }
        Map<String, Metric> secondary = new TreeMap<>();
        for (Map.Entry<String, RawMetric> raw : requireNonNullElse(entry.secondaryMetrics, Map.<String, RawMetric>of())
                .entrySet()) {
            Metric metric = toMetric(raw.getValue());
            JmhFile.secondaryName(raw.getKey()).ifPresent(name -> secondary.put(name, metric));
        }
        Metric primary = toMetric(entry.primaryMetric);
        RawData sampled = requireNonNull(entry.primaryMetric).rawDataHistogram;
        // With a batch size above 1, each sample times several calls together.
        boolean singleCalls = entry.mode.equals("sample") && requireNonNullElse(entry.measurementBatchSize, 1) == 1;
        RawData iterations = entry.primaryMetric.rawData;

        return new Measurement(
                new CaseId(
                        entry.benchmark, entry.mode, requireNonNullElse(entry.threads, CaseId.UNKNOWN_THREADS), params),
                primary,
                secondary,
                singleCalls && sampled != null ? sampled.calls() : null,
                entry.mode.equals("ss") && iterations != null ? iterations.scores() : List.of(),
                knownConditions.computeIfAbsent(entry.conditions(), JmhJson::masked));
    }

    private static Map<String, String> masked(Map<String, Object> stated) {
        Map<String, String> conditions = new HashMap<>();
        stated.forEach((name, value) -> conditions.put(name, value.toString()));
        if (stated.get(JVM_OPTIONS) instanceof List<?> options) {
            String masked = Secrets.inOptions(
                            options.stream().map(String::valueOf).toList())
                    .toString();
            if (!masked.equals(options.toString())) {
                conditions.put(JVM_OPTIONS, masked);
                conditions.put(Measurement.SECRETS, DigestUtils.sha256Hex(options.toString()));
            }
        }
        return Map.copyOf(conditions);
    }

    private Metric toMetric(@Nullable RawMetric raw) throws IOException {
        if (raw == null || raw.score == null || raw.scoreUnit == null) {
            throw problem("a result has no score or no unit");
        }
        RawData data = raw.rawDataHistogram == null ? raw.rawData : raw.rawDataHistogram;
        return new Metric(raw.score, raw.scoreUnit, false, data == null ? List.of() : data.forkMeans());
    }

    private IOException problem(String text) {
        return JsonMappingException.from(parser, text);
    }

    private record Entry(
            @Nullable String benchmark,
            @Nullable String mode,
            @Nullable Integer threads,
            @Nullable String jmhVersion,
            @Nullable String vmName,
            @Nullable String vmVersion,
            @Nullable List<String> jvmArgs,
            @Nullable Integer warmupIterations,
            @Nullable String warmupTime,
            @Nullable Integer measurementIterations,
            @Nullable String measurementTime,
            @Nullable Integer measurementBatchSize,
            @Nullable Map<String, String> params,
            @Nullable RawMetric primaryMetric,
            @Nullable Map<String, RawMetric> secondaryMetrics) {

        Map<String, Object> conditions() {
            Map<String, @Nullable Object> stated = new HashMap<>();
            stated.put("JMH version", jmhVersion);
            stated.put("JVM", vmVersion == null ? null : (requireNonNullElse(vmName, "") + " " + vmVersion).strip());
            stated.put(JVM_OPTIONS, jvmArgs);
            stated.put("warm-up", warmupTime == null ? null : warmupIterations + " x " + warmupTime);
            stated.put("measurement", measurementTime == null ? null : measurementIterations + " x " + measurementTime);
            stated.put(Measurement.BATCH_SIZE, measurementBatchSize);
            stated.values().removeIf(Objects::isNull);
            return Map.copyOf(stated);
        }
    }

    private record RawMetric(
            @JsonDeserialize(using = RawData.Score.class) @Nullable
            Double score,

            @Nullable String scoreUnit,

            @JsonDeserialize(using = RawData.Iterations.class) @Nullable
            RawData rawData,

            @JsonDeserialize(using = RawData.Samples.class) @Nullable
            RawData rawDataHistogram) {}
}
