package dev.tensormark.result;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Numbers as JMH writes them in any locale, or as a spreadsheet saves them again. */
final class LocalNumbers {
    private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}");
    private static final Pattern PLAIN = Pattern.compile("[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]+)?");
    private static final Pattern COMMAS_GROUP = Pattern.compile("[+-]?[1-9][0-9]{0,2}([,' ][0-9]{3})+(\\.[0-9]*)?");

    private LocalNumbers() {}

    /** The text with ASCII digits, a comma for the Arabic decimal mark, and plain spaces and minus signs. */
    static String toAscii(String text) {
        StringBuilder ascii = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            ascii.append(
                    Character.isDigit(c)
                            ? Character.forDigit(Character.digit(c, 10), 10)
                            : Character.isSpaceChar(c) ? ' ' : c);
        }
        return StringUtils.replaceChars(ascii.toString(), "\u066b\u2212\u2019", ",-'")
                .strip();
    }

    /** The decimal mark that a number shows it uses. {@code 1,234} shows none: it could be either kind. */
    static Optional<Character> decimalMark(String ascii) {
        int last = Math.max(ascii.lastIndexOf('.'), ascii.lastIndexOf(','));
        boolean shows = last >= 0 && ascii.indexOf(ascii.charAt(last)) == last && !isAmbiguous(ascii);
        return shows ? Optional.of(ascii.charAt(last)) : Optional.empty();
    }

    static boolean isAmbiguous(String ascii) {
        return THOUSANDS_OR_DECIMALS.matcher(ascii).matches();
    }

    /** Empty if the text is no number with that decimal mark. */
    static OptionalDouble parse(String ascii, char decimalMark) {
        String text = decimalMark == ',' ? StringUtils.replaceChars(ascii, ",.", ".,") : ascii;
        String plain = COMMAS_GROUP.matcher(text).matches() ? text.replaceAll("[,' ]", "") : text;
        if (PLAIN.matcher(plain).matches() || plain.matches("NaN|[+-]?Infinity")) {
            return OptionalDouble.of(Double.parseDouble(plain));
        }
        return OptionalDouble.empty();
    }
}
