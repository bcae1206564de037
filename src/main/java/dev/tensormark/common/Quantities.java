package dev.tensormark.common;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/** Times, sizes and percentages as people write and read them. A bare number is refused: its unit would be a guess. */
public final class Quantities {
    private static final Pattern WRITTEN = Pattern.compile("([0-9]{1,12}(?:\\.[0-9]{1,9})?|\\.[0-9]{1,9})\\s*(\\D*)");
    private static final Map<String, String> SECONDS = Map.of(
            "ns", "1e-9", "us", "1e-6", "µs", "1e-6", "ms", "1e-3", "s", "1", "sec", "1", "m", "60", "min", "60", "h",
            "3600");
    private static final Map<String, String> BYTES = Map.of(
            "",
            "1",
            "b",
            "1",
            "kb",
            "1e3",
            "kib",
            "1024",
            "mb",
            "1e6",
            "mib",
            "1048576",
            "gb",
            "1e9",
            "gib",
            "1073741824");
    private static final double DAY_SECONDS = 86_400;
    private static final double LARGEST_THRESHOLD = 100;

    private Quantities() {}

    /** For a time that is kept in whole milliseconds. A finer one is refused, since rounding would measure something else. */
    public static Duration duration(String name, String text) {
        Duration time = exactDuration(name, text);
        if (!time.equals(Duration.ofMillis(time.toMillis()))) {
            throw refusal(name, "a whole number of milliseconds, such as " + time.toMillis() + "ms", text);
        }
        return time;
    }

    /** For a deadline or a period, such as 33.3ms. */
    public static Duration exactDuration(String name, String text) {
        double seconds = read(text, SECONDS)
                .filter(value -> value >= 0.001 && value <= DAY_SECONDS)
                .orElseThrow(
                        () -> refusal(name, "a time from 1ms to 24h with its unit, such as 500ms, 1.5s or 2m", text));
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    /** With every digit, and no unit. */
    public static String inMillis(Duration time) {
        return BigDecimal.valueOf(time.toNanos(), 6).stripTrailingZeros().toPlainString();
    }

    /** 0.05 for {@code 5%}. */
    public static double threshold(String name, String text) {
        return read(text, Map.of("%", "0.01"))
                .filter(value -> value <= LARGEST_THRESHOLD)
                .orElseThrow(
                        () -> refusal(name, "a percentage from 0% to 10000% with its sign, such as 5% or 0.5%", text));
    }

    public static double seconds(String name, String text) {
        return read(text, SECONDS)
                .orElseThrow(() -> refusal(name, "a time with its unit, such as 20ms or 150ns", text));
    }

    /** Here a bare number is clear, since the setting's name says bytes. */
    public static double bytes(String name, String text) {
        return read(text, BYTES).orElseThrow(() -> refusal(name, "a size such as 0, 512 or 1KiB", text));
    }

    /** A number with no unit. */
    public static double amount(String name, String text) {
        double value = NumberUtils.toDouble(text.strip(), Double.NaN);
        if (!Double.isFinite(value) || value < 0) {
            throw refusal(name, "a number such as 0.01, or a share of the largest value such as 1%", text);
        }
        return value;
    }

    public static String format(Duration time) {
        long seconds = (time.toMillis() + 999) / 1000;
        if (seconds < 60) {
            return seconds + " s";
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds % 3600 / 60 + " min";
    }

    private static Optional<Double> read(String text, Map<String, String> units) {
        Matcher parts = WRITTEN.matcher(Values.fold(text));
        return Optional.ofNullable(parts.matches() ? units.get(parts.group(2)) : null)
                .map(unit -> new BigDecimal(parts.group(1))
                        .multiply(new BigDecimal(unit))
                        .doubleValue());
    }

    private static BadInputException refusal(String name, String expected, String text) {
        return new BadInputException(name + " must be " + expected + ", not '" + text + "'.");
    }

    /** A time as an option takes it, such as {@code 50s} or {@code 4m}, and never less than the one given. */
    public static String roundUp(Duration time) {
        long tens = time.toSeconds() / 10 + 1;
        return tens <= 12 ? tens * 10 + "s" : Math.min(time.toMinutes() + 1, (long) DAY_SECONDS / 60) + "m";
    }

    /** As {@link #duration}, but zero is a time too, and needs no unit. */
    public static Duration durationOrZero(String name, String text) {
        return text.strip().equals("0") || read(text, SECONDS).equals(Optional.of(0.0))
                ? Duration.ZERO
                : duration(name, text);
    }
}
