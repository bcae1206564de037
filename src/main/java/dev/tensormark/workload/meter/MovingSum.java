package dev.tensormark.workload.meter;

/**
 * The sum of the last few values in a ring. Nothing is ever subtracted, because such a sum drifts and never recovers from an infinity.
 * The values are cut into blocks as long as the window, so a window is the end of one block and the start of the next.
 */
final class MovingSum {
    private final double[] ring;

    /** For each place in the last whole block, the sum from there to the block's end. */
    private final double[] tails;

    /** The number of the first value after that block. */
    private long blockEnd;

    /** The sum of the values from {@code blockEnd} up to {@code summed}. */
    private double head;

    private long summed;

    /** The ring's length is a power of two, and at least the window. */
    MovingSum(double[] ring, int window) {
        this.ring = ring;
        tails = new double[window];
    }

    /** The window's sum, once so many values have been written. It catches up with them here, so that an update costs nothing. */
    double after(long written) {
        if (written - blockEnd >= tails.length) {
            startBlock(written);
        }
        for (; summed < written; summed++) {
            head += valueAt(summed);
        }
        return blockEnd == 0 ? head : tails[(int) (written - blockEnd)] + head;
    }

    void clear() {
        blockEnd = 0;
        summed = 0;
        head = 0;
    }

    private void startBlock(long written) {
        int past = (int) (written % tails.length);
        blockEnd = written - past;
        summed = blockEnd;
        head = 0;
        double tail = 0;
        for (int place = tails.length - 1; place >= past; place--) {
            tail += valueAt(blockEnd - tails.length + place);
            tails[place] = tail;
        }
    }

    private double valueAt(long number) {
        return ring[(int) number & (ring.length - 1)];
    }
}
