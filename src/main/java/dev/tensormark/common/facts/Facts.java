package dev.tensormark.common.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Converts a record of facts to and from the names and values that travel in a log and are stored in a run folder. */
public final class Facts {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Facts() {}

    /** Without the facts that are null. */
    public static Map<String, Object> toMap(Record facts) {
        return JSON.convertValue(facts, new TypeReference<LinkedHashMap<String, Object>>() {});
    }

    /** A fact that is absent, or that an edit has left with the wrong kind of value, is null. */
    public static <T extends Record> T read(Map<String, Object> stored, Class<T> type) {
        Map<String, Object> usable = new HashMap<>(stored);
        while (true) {
            try {
                return JSON.convertValue(usable, type);
            } catch (IllegalArgumentException e) {
                if (!(e.getCause() instanceof JsonMappingException wrong)
                        || usable.remove(wrong.getPath().get(0).getFieldName()) == null) {
                    throw e;
                }
            }
        }
    }
}
