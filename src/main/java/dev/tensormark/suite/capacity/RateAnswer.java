package dev.tensormark.suite.capacity;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.result.Load;
import dev.tensormark.result.Outcome;
import dev.tensormark.stats.MissRate;
import dev.tensormark.stats.Percentiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many requests a second a machine can answer, and how. Times are in milliseconds.
 *
 * @param requestsPerSecond 0 unless a rate was cleared
 * @param outcome of the last paced run
 * @param params of the setting in that run
 * @param curve every paced run of that setting, the short ones too
 * @param estimates the settings that were measured, best first
 * @param leftOut a sentence for each setting that could not compete
 */
public record RateAnswer(
        double requestsPerSecond,
        double budgetMs,
        @JsonIgnore Outcome outcome,
        @JsonIgnore AccuracyLimit accuracy,
        Map<String, String> params,
        Map<String, Object> facts,
        Paced paced,
        List<Paced> curve,
        List<Estimate> estimates,
        List<String> leftOut,
        @Nullable Load load) {

    /**
     * What a paced run saw, timed from when each request was due.
     *
     * @param missed the requests that were late or refused
     * @param latencyMs those of {@code p50}, {@code p95} and {@code p99} that the requests support, unless refusals reach them
     * @param overloaded whether requests came faster than they can be answered
     */
    public record Paced(
            double requestsPerSecond,
            int requests,
            long missed,
            MissRate missRate,
            Map<String, Double> latencyMs,
            boolean overloaded) {
        static Paced of(RateTrial trial, double budgetMs) {
            Map<String, Double> latency = new LinkedHashMap<>();
            IntStream.of(50, 95, 99)
                    .filter(percent -> trial.millis().size() >= Percentiles.samplesNeeded(percent))
                    .forEach(percent -> latency.put("p" + percent, trial.percentile(percent)));
            latency.values().removeIf(millis -> !Double.isFinite(millis));
            return new Paced(
                    trial.rate(),
                    trial.millis().size(),
                    trial.missed(budgetMs),
                    trial.missRate(budgetMs),
                    latency,
                    trial.isOverloaded());
        }
    }

    /** What a setting answers when it is kept busy, whatever the latency. */
    public record Estimate(Map<String, String> params, double requestsPerSecond) {}

    public boolean fits() {
        return outcome == Outcome.Decided.CLEARED;
    }
}
