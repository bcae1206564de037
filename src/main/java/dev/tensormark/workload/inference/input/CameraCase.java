package dev.tensormark.workload.inference.input;

import dev.tensormark.common.Values;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many cameras a server has, and how it serves them.
 *
 * @param streams models loaded side by side, each with a thread that calls it
 * @param periodMillis between two windows of a camera; 0 serves the next as soon as the last are done
 */
public record CameraCase(int cameras, int streams, int periodMillis) {
    /** A name among the parameters of a model that shares the cores with other models. */
    public static final String BESIDE_OTHERS = "besideOthers";

    public static CameraCase parse(Map<String, String> params) {
        return new CameraCase(
                Values.wholeNumber("cameras", params.getOrDefault("cameras", "14"), 1, 10_000_000),
                Values.wholeNumber("streams", params.getOrDefault("streams", "1"), 1, 1024),
                Values.wholeNumber("periodMillis", params.getOrDefault("periodMillis", "0"), 0, 3_600_000));
    }

    /** An inference case's parameters with these added. */
    public Map<String, String> addedTo(Map<String, String> inference) {
        Map<String, String> params = new TreeMap<>(inference);
        params.putAll(Map.of(
                "cameras",
                String.valueOf(cameras),
                "streams",
                String.valueOf(streams),
                "periodMillis",
                String.valueOf(periodMillis)));
        return params;
    }
}
