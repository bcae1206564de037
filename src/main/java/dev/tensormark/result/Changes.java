package dev.tensormark.result;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A verdict's ratio in words. */
public final class Changes {
    public static final String NOT_SLOWER = "not slower";

    /** The high end over the low one. */
    private static final double WIDEST = 4;

    private Changes() {}

    /** Such as {@code +10.2% (+8.1% to +12.4%)}; empty without a ratio. */
    public static String withInterval(CaseVerdict verdict) {
        String interval = interval(verdict);
        return percent(verdict.estimate().ratio()) + (interval.isEmpty() ? "" : " (" + interval + ")");
    }

    /** Of an interval too wide to use, only an end that says something is given. */
    public static String interval(CaseVerdict verdict) {
        Double low = verdict.estimate().low();
        Double high = verdict.estimate().high();
        if (low == null || high == null) {
            return "";
        }
        if (!isTooWide(verdict)) {
            return percent(low) + " to " + percent(high);
        }
        return low > 1
                ? percent(low) + " or more"
                : high <= 1 + verdict.threshold() ? percent(high) + " or less" : "too wide to tell";
    }

    public static boolean isTooWide(CaseVerdict verdict) {
        CaseVerdict.Estimate estimate = verdict.estimate();
        return estimate.low() != null
                && estimate.high() != null
                && estimate.high() > Math.max(WIDEST, Math.pow(1 + verdict.threshold(), 2)) * estimate.low();
    }

    /** The verdict as people read it. "Unchanged" is kept for a case where a speed-up is ruled out too. */
    public static String verdict(CaseVerdict verdict) {
        Double low = verdict.estimate().low();
        return verdict.verdict() == CaseVerdict.Verdict.UNCHANGED && low != null && low < 1 / (1 + verdict.threshold())
                ? NOT_SLOWER
                : verdict.verdict().toString();
    }

    public static String percent(@Nullable Double ratio) {
        if (ratio == null) {
            return "";
        }
        return ratio < 1000 ? String.format(Locale.ROOT, "%+.1f%%", 100 * (ratio - 1)) : "over 1000x";
    }
}
