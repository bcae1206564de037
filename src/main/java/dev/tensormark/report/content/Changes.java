package dev.tensormark.report.content;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.result.CaseVerdict;
import java.util.Locale;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A verdict's ratio in words. */
@API(status = INTERNAL)
public final class Changes {
    private Changes() {}

    /** Such as {@code +10.2% (+8.1% to +12.4%)}; empty without a ratio. */
    public static String withInterval(CaseVerdict one) {
        String interval = interval(one);
        return percent(one.estimate().ratio()) + (interval.isEmpty() ? "" : " (" + interval + ")");
    }

    public static String interval(CaseVerdict one) {
        return one.estimate().low() == null
                ? ""
                : percent(one.estimate().low()) + " to "
                        + percent(one.estimate().high());
    }

    public static String percent(@Nullable Double ratio) {
        if (ratio == null) {
            return "";
        }
        return ratio < 1000 ? String.format(Locale.ROOT, "%+.1f%%", 100 * (ratio - 1)) : "over 1000x";
    }
}
