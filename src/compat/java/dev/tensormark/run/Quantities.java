package dev.tensormark.run;

import java.time.Duration;

/**
 * Reads times and percentages.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Quantities {
    private Quantities() {}

    public static Duration duration(String name, String text) {
        return dev.tensormark.plan.Quantities.duration(name, text);
    }

    public static double threshold(String name, String text) {
        return dev.tensormark.plan.Quantities.threshold(name, text);
    }
}
