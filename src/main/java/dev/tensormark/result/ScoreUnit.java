package dev.tensormark.result;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The unit of a benchmark's score: a time for each operation, or operations in a time.
 *
 * @param seconds the length of the unit's time
 */
public record ScoreUnit(boolean isRate, double seconds) {
    private static final Map<String, Double> SECONDS = Map.of(
            "ns", 1e-9, "us", 1e-6, "µs", 1e-6, "μs", 1e-6, "ms", 1e-3, "s", 1.0, "sec", 1.0, "min", 60.0, "hr", 3600.0,
            "day", 86_400.0);

    /** Empty for a unit that JMH does not give to a score. */
    public static Optional<ScoreUnit> parse(String text) {
        String unit = text.strip().toLowerCase(Locale.ROOT);
        boolean isRate = unit.startsWith("ops/");
        // Early versions gave single shots a bare time.
        String time = isRate ? unit.substring("ops/".length()) : unit.replaceFirst("/op$", "");
        return Optional.ofNullable(SECONDS.get(time)).map(seconds -> new ScoreUnit(isRate, seconds));
    }

    /** Seconds for each operation, so that more is worse in every mode. */
    public double toCost(double score) {
        return isRate ? seconds / score : seconds * score;
    }

    public double fromCost(double cost) {
        return isRate ? seconds / cost : cost / seconds;
    }
}
