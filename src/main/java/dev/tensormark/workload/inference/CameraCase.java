package dev.tensormark.workload.inference;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import dev.tensormark.model.check.InferenceCase;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * How many cameras a server has, and how it serves them.
 *
 * @param streams models loaded side by side, each with a thread that calls it
 * @param period between two windows of a camera; 0 serves the next as soon as the last are done
 */
public record CameraCase(int cameras, int streams, Duration period) {

    public static CameraCase parse(Map<String, String> params) {
        return new CameraCase(
                Values.wholeNumber("cameras", params.getOrDefault("cameras", "14"), 1, 10_000_000),
                InferenceCase.parse(Values.only(Set.of("streams"), params))
                        .settings()
                        .sharing()
                        .streams(),
                period(params.getOrDefault("periodMillis", "0")));
    }

    /** A camera at 30 frames a second has a period of 33.3 ms. */
    private static Duration period(String millis) {
        double value = NumberUtils.toDouble(millis.strip(), Double.NaN);
        if (!(value >= 0 && value <= 3_600_000)) {
            throw new BadInputException("periodMillis must be a number from 0 to 3600000, not '" + millis + "'.");
        }
        return Duration.ofNanos(Math.round(1e6 * value));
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
                Quantities.inMillis(period)));
        return params;
    }
}
