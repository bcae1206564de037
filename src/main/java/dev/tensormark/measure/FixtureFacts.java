package dev.tensormark.measure;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.result.CaseRecord;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * Carries what a fixture found from its fork to the run. The facts travel as a line of JMH's log, so that a user of
 * JMH's own command line sees them too.
 */
public final class FixtureFacts {
    private static final String PREFIX = "# Facts: ";

    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private FixtureFacts() {}

    /** Called in a fork before timing. Values are text, numbers or lists of them. */
    public static void publish(Map<String, Object> facts) {
        try {
            System.out.println(System.lineSeparator() + PREFIX + JSON.writeValueAsString(facts));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("Facts must be text or numbers: " + facts, e);
        }
    }

    public static Map<String, Object> foundIn(String log) throws IOException {
        Map<String, Object> facts = new TreeMap<>();
        for (String line : log.lines().filter(line -> line.startsWith(PREFIX)).toList()) {
            facts.putAll(JSON.readValue(line.substring(PREFIX.length()), new TypeReference<Map<String, Object>>() {}));
        }
        return facts;
    }

    /** A fact that {@link #foundIn} returned, as the type that it was published with. */
    static <T> T as(Class<T> type, Object fact) {
        return JSON.convertValue(fact, type);
    }

    /**
     * Adds a fork's facts to those of the earlier forks.
     *
     * @throws WorkloadException if the forks did not measure the same thing
     */
    public static Map<String, Object> merge(Map<String, Object> earlier, Map<String, Object> later) {
        Map<String, Object> merged = new TreeMap<>(earlier);
        later.forEach((name, value) -> merged.merge(name, value, (first, second) -> {
            if (name.startsWith(CaseRecord.VARYING_FACT) && first instanceof Number a && second instanceof Number b) {
                return a.doubleValue() >= b.doubleValue() ? a : b;
            }
            if (CaseRecord.isAMinimum(name) && first instanceof Number a && second instanceof Number b) {
                return a.doubleValue() <= b.doubleValue() ? a : b;
            }
            if (!first.equals(second) && !CaseRecord.isAnExample(name)) {
                throw new WorkloadException("Its forks did not measure the same thing: " + name + " was " + first
                        + " and then " + second + ".");
            }
            return first;
        }));
        return merged;
    }
}
