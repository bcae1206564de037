package dev.tensormark.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What is kept of JMH's {@code rawDataHistogram[fork][iteration][bucket] = [time, count]}. */
record SampledCalls(Histogram pooled, List<Double> forkMeans) {

    /** Adds buckets up as they stream past, since they are nearly all of a large file. */
    static final class Reader extends JsonDeserializer<SampledCalls> {
        @Override
        public SampledCalls deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            SortedMap<Double, Long> pooled = new TreeMap<>();
            List<Double> forkMeans = new ArrayList<>();
            require(parser.isExpectedStartArrayToken(), parser);
            while (entersList(parser)) {
                double time = 0;
                double calls = 0;
                while (entersList(parser)) {
                    while (entersList(parser)) {
                        require(parser.nextToken().isNumeric(), parser);
                        double value = parser.getDoubleValue();
                        require(parser.nextToken() == JsonToken.VALUE_NUMBER_INT, parser);
                        long count = parser.getIntValue();
                        require(value >= 0 && count >= 0 && parser.nextToken() == JsonToken.END_ARRAY, parser);
                        pooled.merge(value, count, Long::sum);
                        time += value * count;
                        calls += count;
                    }
                }
                if (calls > 0) {
                    forkMeans.add(time / calls);
                }
            }
            return new SampledCalls(new Histogram(pooled), forkMeans);
        }

        /** True at the start of a nested list, false at the end of the current one. */
        private static boolean entersList(JsonParser parser) throws IOException {
            JsonToken token = parser.nextToken();
            require(token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY, parser);
            return token == JsonToken.START_ARRAY;
        }

        private static void require(boolean holds, JsonParser parser) throws IOException {
            if (!holds) {
                throw JsonMappingException.from(parser, "rawDataHistogram does not hold [time, count] pairs");
            }
        }
    }
}
