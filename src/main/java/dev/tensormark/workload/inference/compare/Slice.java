package dev.tensormark.workload.inference.compare;

import java.util.List;

/**
 * The values at one index of one axis, such as a channel, over all calls. A few large values of about one size, such as a mask of
 * -10,000 among logits, are kept apart from the rest, whose errors they would hide.
 */
final class Slice {
    /** Large values stand apart if they are this many times all the others. */
    private static final double GAP = 16;

    /** And if they are all within this factor of each other. */
    private static final double SPAN = 4;

    /** A float that is this large is often whole by rounding alone. */
    private static final double MOST_LABELS = 1 << 16;

    private Magnitudes high = new Magnitudes();
    private Magnitudes low = new Magnitudes();
    private boolean whole = true;

    void add(double expected, double actual) {
        double size = Math.abs(expected);
        if (size > GAP * high.largest) {
            low = low.and(high);
            high = new Magnitudes();
        }
        (GAP * size < high.largest ? low : high).add(expected, Math.abs(actual - expected));
        whole = whole && isALabel(expected) && isALabel(actual);
    }

    /** -1 is the usual label for "none". */
    private static boolean isALabel(double value) {
        return value >= -1 && value < MOST_LABELS && value == Math.rint(value);
    }

    /** Whether both sides hold only whole numbers, as a detector's column of classes does, and those differ. */
    boolean hasOtherLabels() {
        return whole && all().error > 0;
    }

    Magnitudes all() {
        return high.and(low);
    }

    /** All the values, or the large ones that stand apart and then the rest. */
    List<Magnitudes> parts() {
        return high.largest > 1 && low.count > 0 && SPAN * high.smallest >= high.largest
                ? List.of(high, low)
                : List.of(all());
    }
}
