package dev.tensormark.run;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write and read them. */
final class Durations {
    private static final Pattern WRITTEN = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,9})?)\\s*(ms|s|sec|m|min|h)");
    private static final Duration LONGEST = Duration.ofHours(24);

    private Durations() {}

    static Duration parse(String name, String text) {
        Matcher parts = WRITTEN.matcher(Values.fold(text));
        if (parts.matches()) {
            long unitMillis = switch (parts.group(2)) {
                case "ms" -> 1;
                case "s", "sec" -> 1000;
                case "h" -> 3_600_000;
                default -> 60_000;
            };
            long millis = Math.round(Double.parseDouble(parts.group(1)) * unitMillis);
            if (millis >= 1 && millis <= LONGEST.toMillis()) {
                return Duration.ofMillis(millis);
            }
        }
        throw new BadInputException(
                name + " must be a time from 1ms to 24h with its unit, such as 500ms, 1.5s or 2m, not '" + text + "'.");
    }

    static String format(Duration time) {
        long seconds = (time.toMillis() + 999) / 1000;
        if (seconds < 60) {
            return seconds + " s";
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds % 3600 / 60 + " min";
    }
}
