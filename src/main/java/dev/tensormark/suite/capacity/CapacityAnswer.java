package dev.tensormark.suite.capacity;

import dev.tensormark.result.Load;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many cameras a machine can serve, and how. Times are in milliseconds.
 *
 * @param cameras 0 if not even one fits, or not as many as were to be checked
 * @param params of the capacity benchmark in the last paced run, or of the fastest setting if none was worth one
 * @param paced null if there was no paced run
 * @param runnersUp the other settings that were measured, best first
 * @param leftOut a sentence for each setting that could not compete
 * @param load over the whole search, or null if it is not known
 */
public record CapacityAnswer(
        int cameras,
        double budgetMs,
        double periodMs,
        @Nullable Double tolerance,
        Map<String, String> params,
        Map<String, Object> facts,
        @Nullable Paced paced,
        Estimate estimate,
        List<Estimate> runnersUp,
        List<String> leftOut,
        @Nullable Load load) {

    /**
     * What a paced run saw, timed from when each window was due.
     *
     * @param missed the periods in which the last camera's result was late
     * @param lastCameraMs the last camera's wait: {@code max}, and those of {@code p50}, {@code p95} and {@code p99} that the periods support
     * @param meanWaitMs over all cameras and periods
     */
    public record Paced(int cameras, int periods, int missed, Map<String, Double> lastCameraMs, double meanWaitMs) {}

    /**
     * What a short measurement in a tight loop promises. A paced run serves fewer.
     *
     * @param callMs for one call on every stream
     */
    public record Estimate(Map<String, String> params, double callMs, int cameras) {}
}
