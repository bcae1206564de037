package dev.tensormark.stats;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Times in the unit that suits them. */
public final class Times {
    private Times() {}

    /** Such as {@code 12.3 us}. */
    public static String format(double seconds, int significantDigits) {
        List<String> units = List.of("s", "ms", "us", "ns");
        BigDecimal value = BigDecimal.valueOf(seconds).round(new MathContext(significantDigits));
        int unit = 0;
        for (; unit < units.size() - 1 && value.compareTo(BigDecimal.ONE) < 0; unit++) {
            value = value.movePointRight(3);
        }
        return value.stripTrailingZeros().toPlainString() + " " + units.get(unit);
    }
}
