package dev.tensormark.workload.inference;

import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many cameras a server has, and how it serves them.
 *
 * @param streams models loaded side by side, each with a thread that calls it
 * @param period between two windows of a camera; 0 serves the next as soon as the last are done
 */
public record CameraCase(int cameras, int streams, Duration period) implements ServerCase {

    public static CameraCase parse(Map<String, String> params) {
        return new CameraCase(
                Values.wholeNumber("cameras", params.getOrDefault("cameras", "14"), 1, 10_000_000),
                ServerCase.streams(params),
                period(params.getOrDefault("periodMillis", "0")));
    }

    /** A camera at 30 frames a second has a period of 33.3 ms. */
    private static Duration period(String millis) {
        return Duration.ofNanos(Math.round(1e6 * Values.number("periodMillis", millis, 0, 3_600_000)));
    }

    @Override
    public Map<String, String> addedTo(Map<String, String> inference) {
        Map<String, String> params = new TreeMap<>(inference);
        params.putAll(Map.of(
                "cameras",
                String.valueOf(cameras),
                "streams",
                String.valueOf(streams),
                "periodMillis",
                Quantities.inMillis(period)));
        return params;
    }
}
