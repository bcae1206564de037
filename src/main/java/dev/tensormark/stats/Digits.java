package dev.tensormark.stats;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers cut to their significant digits. */
public final class Digits {
    private Digits() {}

    public static double round(double value, int digits) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).round(new MathContext(digits)).doubleValue()
                : value;
    }

    /** Such as {@code 120} or {@code 0.000068}, where {@code %g} would write an exponent. */
    public static String plain(double value, int digits) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(round(value, digits)).stripTrailingZeros().toPlainString()
                : String.valueOf(value);
    }
}
