package dev.tensormark.common;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Reads parameter values without regard to case or surrounding spaces. */
public final class Values {
    public static final String AUTO = "auto";

    /** In place of a path: data that the fixture makes. */
    public static final String GENERATED = "generated";

    private static final int MAX_THREADS = 1024;
    private static final int MAX_TYPOS = 3;

    private Values() {}

    public static String fold(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    public static int wholeNumber(String name, String text, int min, int max) {
        String digits = text.strip();
        if (digits.matches("\\+?[0-9]{1,18}")) {
            long value = Long.parseLong(digits);
            if (value >= min && value <= max) {
                return (int) value;
            }
        }
        throw new BadInputException(
                name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'.");
    }

    public static double number(String name, String text, double min, double max) {
        double number = NumberUtils.toDouble(text.strip(), Double.NaN);
        if (!(number >= min && number <= max)) {
            throw new BadInputException(
                    name + " must be a number from " + plain(min) + " to " + plain(max) + ", not '" + text + "'.");
        }
        return number;
    }

    public static boolean flag(String name, String text) {
        return Optional.ofNullable(BooleanUtils.toBooleanObject(text.strip()))
                .orElseThrow(() -> new BadInputException(name + " must be true or false, not '" + text + "'."));
    }

    /** With no exponent and no trailing zeros, as one would type it. */
    public static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** The constant whose {@code toString} is the text. */
    public static <E extends Enum<E>> E choice(String name, String text, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> choice.toString().equals(fold(text)))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        unknown(name, text, choices.stream().map(E::toString).toList())));
    }

    /** A message that offers the nearest valid name, if one is near, and lists them all. */
    public static String unknown(String kind, String text, Collection<String> valid) {
        return "Unknown " + kind + " '" + text + "'."
                + nearest(text, valid)
                        .map(name -> " Did you mean '" + name + "'?")
                        .orElse("")
                + (valid.isEmpty() ? " There are none here." : " Choose from: " + String.join(", ", valid) + ".");
    }

    public static Optional<String> nearest(String text, Collection<String> valid) {
        String typed = fold(text);
        LevenshteinDistance edits = new LevenshteinDistance(Math.min(MAX_TYPOS, (typed.length() + 1) / 2));
        return valid.stream()
                .filter(name -> edits.apply(typed, fold(name)) >= 0)
                // Two letters swapped count as two edits, so among equals the length decides.
                .min(Comparator.comparing((String name) -> edits.apply(typed, fold(name)))
                        .thenComparing(name -> Math.abs(name.length() - typed.length())))
                .or(() -> valid.stream()
                        .filter(name -> typed.length() > 2 && fold(name).startsWith(typed))
                        .findFirst());
    }

    /** The entries with the given names, since a benchmark's methods may each take only some of its parameters. */
    public static Map<String, String> only(Set<String> names, Map<String, String> params) {
        Map<String, String> kept = new TreeMap<>(params);
        kept.keySet().retainAll(names);
        return kept;
    }

    /** A number of threads, or null for {@link #AUTO}. */
    public static @Nullable Integer threads(String text) {
        return fold(text).equals(AUTO) ? null : wholeNumber("threads, unless auto,", text, 1, MAX_THREADS);
    }
}
