package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the file that JMH writes with {@code -rf json}, one case at a time. */
final class JmhJson {
    private static final long MAX_MEBIBYTES = 2048;
    private static final ObjectMapper JSON = JsonFiles.mapper().build();
    /** JMH's own percentiles, which it lists among the secondary metrics in sample mode. */
    private static final Pattern PERCENTILE = Pattern.compile("(.*[·:])?p[01]\\.\\d+");

    private JmhJson() {}

    static List<Measurement> read(Path file) {
        try (InputStream in = JsonFiles.open(file, MAX_MEBIBYTES);
                JsonParser parser = JSON.createParser(in)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw new UnreadableFileException(
                        file,
                        parser.currentToken() == null
                                ? "is empty. JMH leaves an empty file when a run is cut short; run it again."
                                : "is not a JMH result. Give a run folder, or the file that JMH writes with -rf json.");
            }
            List<Measurement> measurements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                measurements.add(toMeasurement(JSON.readValue(parser, Entry.class), parser));
            }
            if (parser.nextToken() != null) {
                throw JsonMappingException.from(parser, "more follows the list of results");
            }
            return measurements;
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Give the whole file that JMH writes with -rf json.");
        }
    }

    private static Measurement toMeasurement(@Nullable Entry entry, JsonParser at) throws IOException {
        if (entry == null || entry.benchmark == null || entry.mode == null) {
            throw JsonMappingException.from(at, "a result has no benchmark name or no mode");
        }
        Map<String, String> params = new TreeMap<>(requireNonNullElse(entry.params, Map.of()));
        if (params.containsValue(null)) {
            throw JsonMappingException.from(at, "a parameter of " + entry.benchmark + " has no value");
        }
        Map<String, Metric> secondary = new TreeMap<>();
        for (Map.Entry<String, RawMetric> raw : requireNonNullElse(entry.secondaryMetrics, Map.<String, RawMetric>of())
                .entrySet()) {
            if (!PERCENTILE.matcher(raw.getKey()).matches()) {
                // Before 1.37 a profiler's metrics began with a middle dot.
                secondary.put(StringUtils.stripStart(raw.getKey(), "·"), toMetric(raw.getValue(), at));
            }
        }
        Metric primary = toMetric(entry.primaryMetric, at);
        SampledCalls sampled = requireNonNull(entry.primaryMetric).rawDataHistogram;
        // With a batch size above 1, each sample times several calls together.
        boolean singleCalls = entry.mode.equals("sample") && requireNonNullElse(entry.measurementBatchSize, 1) == 1;
        return new Measurement(
                new CaseId(entry.benchmark, entry.mode, requireNonNullElse(entry.threads, 1), params),
                primary,
                secondary,
                singleCalls && sampled != null && sampled.pooled().total() > 0 ? sampled.pooled() : null);
    }

    private static Metric toMetric(@Nullable RawMetric raw, JsonParser at) throws IOException {
        if (raw == null || raw.score == null || raw.scoreUnit == null) {
            throw JsonMappingException.from(at, "a result has no score or no unit");
        }
        List<Double> forkMeans = new ArrayList<>();
        if (raw.rawDataHistogram != null) {
            forkMeans.addAll(raw.rawDataHistogram.forkMeans());
        } else if (raw.rawData != null) {
            for (JsonNode fork : raw.rawData) {
                DoubleSummaryStatistics iterations = new DoubleSummaryStatistics();
                for (JsonNode score : fork) {
                    iterations.accept(number(score, at));
                }
                if (iterations.getCount() > 0) {
                    forkMeans.add(iterations.getAverage());
                }
            }
        }
        return new Metric(number(raw.score, at), raw.scoreUnit, forkMeans);
    }

    private static double number(JsonNode value, JsonParser at) throws IOException {
        if (value.isNumber()) {
            return value.doubleValue();
        }
        return switch (value.asText()) {
            case "NaN" -> Double.NaN;
            case "+INF" -> Double.POSITIVE_INFINITY;
            case "-INF" -> Double.NEGATIVE_INFINITY;
            default ->
                throw JsonMappingException.from(
                        at, "the score " + StringUtils.abbreviate(value.toString(), 40) + " is not a number");
        };
    }

    private record Entry(
            @Nullable String benchmark,
            @Nullable String mode,
            @Nullable Integer threads,
            @Nullable Integer measurementBatchSize,
            @Nullable Map<String, String> params,
            @Nullable RawMetric primaryMetric,
            @Nullable Map<String, RawMetric> secondaryMetrics) {}

    private record RawMetric(
            @Nullable JsonNode score,
            @Nullable String scoreUnit,
            @Nullable JsonNode rawData,

            @JsonDeserialize(using = SampledCalls.Reader.class) @Nullable
            SampledCalls rawDataHistogram) {}
}
