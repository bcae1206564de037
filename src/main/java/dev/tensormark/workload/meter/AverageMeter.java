package dev.tensormark.workload.meter;

import dev.tensormark.common.BadInputException;
import java.util.OptionalDouble;

/**
 * The median, mean and latest of the last few values, and the total of all since the last reset. Updating allocates
 * nothing. Not safe for several threads.
 */
public final class AverageMeter {
    public static final int DEFAULT_WINDOW = 50;
    public static final int MAX_WINDOW = 1_000_000;

    private final int window;
    /** At least a window long, and a power of two. */
    private final double[] ring;

    private final MovingMedian middle;
    private final MovingSum sum;
    /** Updates since the window was last emptied. */
    private long written;
    /** What {@code written} was when {@code middle} was last brought up to date. */
    private long readAt;

    private long countBeforeClear;
    private double total;

    public AverageMeter() {
        this(DEFAULT_WINDOW);
    }

    public AverageMeter(int window) {
        this.window = checkWindow(window);
        ring = new double[Integer.highestOneBit(2 * window - 1)];
        middle = new MovingMedian(window);
        sum = new MovingSum(ring, window);
    }

    public void update(double value) {
        ring[slot(written++)] = value;
        total += value;
    }

    /** The window's median: NaN if it is empty or holds a NaN. */
    public double median() {
        readAt = Math.max(readAt, written - window);
        while (readAt < written) {
            middle.add(ring[slot(readAt++)]);
        }
        return middle.median();
    }

    /** The window's mean: NaN if it is empty or holds a NaN. */
    public double average() {
        return sum.after(written) / Math.min(written, window);
    }

    /** The mean of everything since the last reset, or 0 if there is nothing. */
    public double globalAverage() {
        return count() == 0 ? 0 : total / count();
    }

    public OptionalDouble latest() {
        return written == 0 ? OptionalDouble.empty() : OptionalDouble.of(ring[slot(written - 1)]);
    }

    /** The sum of everything since the last reset. */
    public double total() {
        return total;
    }

    /** The number of updates since the last reset. */
    public long count() {
        return countBeforeClear + written;
    }

    /** Empties the window and keeps the totals. */
    public void clear() {
        countBeforeClear += written;
        written = 0;
        readAt = 0;
        middle.clear();
        sum.clear();
    }

    /** Empties the window and the totals. */
    public void reset() {
        clear();
        countBeforeClear = 0;
        total = 0;
    }

    static int checkWindow(int window) {
        if (window < 1 || window > MAX_WINDOW) {
            throw new BadInputException("A meter's window must be from 1 to " + MAX_WINDOW + ", not " + window + ".");
        }
        return window;
    }

    private int slot(long update) {
        return (int) update & (ring.length - 1);
    }
}
