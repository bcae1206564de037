package dev.tensormark.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a metric's raw data in JMH's JSON. It is nearly all of a large file, so it is added up as it streams
 * past.
 *
 * @param calls null unless there are samples
 * @param scores every iteration's; empty for samples, and past {@link #MAX_SCORES}
 */
record RawData(List<Double> forkMeans, @Nullable Histogram calls, List<Double> scores) {
    private static final int MAX_SCORES = 100_000;

    /** A number, or JMH's word for one that is not finite. */
    static final class Score extends JsonDeserializer<Double> {
        @Override
        public Double deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return number(parser);
        }
    }

    /** {@code rawData[fork][iteration]}. */
    static final class Iterations extends JsonDeserializer<RawData> {
        @Override
        public RawData deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            List<Double> forkMeans = new ArrayList<>();
            List<Double> scores = new ArrayList<>();
            require(parser.isExpectedStartArrayToken(), parser);
            while (entersList(parser)) {
                DoubleSummaryStatistics iterations = new DoubleSummaryStatistics();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    double score = number(parser);
                    iterations.accept(score);
                    if (scores.size() <= MAX_SCORES) {
                        scores.add(score);
                    }
                }
                if (iterations.getCount() > 0) {
                    forkMeans.add(iterations.getAverage());
                }
            }
            return new RawData(forkMeans, null, scores.size() > MAX_SCORES ? List.of() : scores);
        }
    }

    /** {@code rawDataHistogram[fork][iteration][bucket] = [time, count]}. */
    static final class Samples extends JsonDeserializer<RawData> {
        @Override
        public RawData deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Histogram.Builder pooled = new Histogram.Builder();
            List<Double> forkMeans = new ArrayList<>();
            require(parser.isExpectedStartArrayToken(), parser);
            while (entersList(parser)) {
                Histogram.Builder fork = new Histogram.Builder();
                double time = 0;
                double calls = 0;
                while (entersList(parser)) {
                    while (entersList(parser)) {
                        require(parser.nextToken().isNumeric(), parser);
                        double value = parser.getDoubleValue();
                        require(
                                parser.nextToken().isNumeric() && parser.getDoubleValue() == parser.getIntValue(),
                                parser);
                        long count = parser.getIntValue();
                        require(value >= 0 && count >= 0 && parser.nextToken() == JsonToken.END_ARRAY, parser);
                        fork.add(value, count);
                        time += value * count;
                        calls += count;
                    }
                }
                if (calls > 0) {
                    forkMeans.add(time / calls);
                    pooled.addFork(fork.build());
                }
            }
            return new RawData(forkMeans, forkMeans.isEmpty() ? null : pooled.build(), List.of());
        }
    }

    private static double number(JsonParser parser) throws IOException {
        if (parser.currentToken().isNumeric()) {
            return parser.getDoubleValue();
        }
        return switch (parser.getText()) {
            case "NaN" -> Double.NaN;
            case "+INF" -> Double.POSITIVE_INFINITY;
            case "-INF" -> Double.NEGATIVE_INFINITY;
            default ->
                throw JsonMappingException.from(
                        parser,
                        "the score '" + StringUtils.abbreviate(parser.getText(), 40) + "' is not a JSON number");
        };
    }

    /** True at the start of a nested list, false at the end of the current one. */
    private static boolean entersList(JsonParser parser) throws IOException {
        JsonToken token = parser.nextToken();
        require(token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY, parser);
        return token == JsonToken.START_ARRAY;
    }

    private static void require(boolean holds, JsonParser parser) throws IOException {
        if (!holds) {
            throw JsonMappingException.from(parser, "the raw data is not in JMH's form");
        }
    }
}
