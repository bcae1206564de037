package dev.tensormark.workload.meter;

import java.util.Arrays;

/**
 * The median of the last few values. The lower and the upper half each play a knockout tournament for the place next to the
 * middle, so a new value costs at most two climbs of a tree, in which no branch depends on the values.
 */
final class MovingMedian {
    /** The two roots. Node n has the children 2n and 2n + 1. */
    private static final int LOWER = 2;

    private static final int UPPER = 3;

    private final int depth;

    /** Each node's winner as a long that sorts as the value does. The upper half is inverted, so the largest wins in both. */
    private final long[] keys;

    /** The place in the window of each node's winner. */
    private final int[] places;

    private final int[] leafOfPlace;
    private int oldest;
    private int size;

    /** How many more values must come before the last NaN has left. */
    private int untilNoNaN;

    MovingMedian(int window) {
        depth = Integer.SIZE - Integer.numberOfLeadingZeros((window - 1) / 2);
        keys = new long[4 << depth];
        places = new int[keys.length];
        leafOfPlace = new int[window];
        empty();
    }

    /** The value takes the oldest one's leaf. If it belongs in the other half, it changes leaves with that half's winner. */
    void add(double value) {
        int leaf = leafOfPlace[oldest];
        int half = leaf >> depth;
        int other = half ^ 1;
        long key = flipIfNegative(Double.doubleToLongBits(value)) ^ (LOWER - half);
        if (key > ~keys[other]) {
            int winner = places[other];
            int winnersLeaf = leafOfPlace[winner];
            leafOfPlace[winner] = leaf;
            leafOfPlace[oldest] = winnersLeaf;
            climb(leaf, ~keys[other], winner);
            climb(winnersLeaf, ~key, oldest);
        } else {
            climb(leaf, key, oldest);
        }
        oldest = oldest + 1 == leafOfPlace.length ? 0 : oldest + 1;
        size = Math.min(size + 1, leafOfPlace.length);
        untilNoNaN = Double.isNaN(value) ? leafOfPlace.length : Math.max(0, untilNoNaN - 1);
    }

    /** NaN if the window is empty or holds a NaN. */
    double median() {
        if (size == 0 || untilNoNaN > 0) {
            return Double.NaN;
        }
        return size % 2 == 1 ? valueOf(keys[LOWER]) : (valueOf(keys[LOWER]) + valueOf(~keys[UPPER])) / 2;
    }

    void clear() {
        if (size > 0) {
            empty();
        }
    }

    /** An empty leaf loses to every value, and the places fill the two halves by turns. */
    private void empty() {
        Arrays.fill(keys, Long.MIN_VALUE);
        for (int place = 0; place < leafOfPlace.length; place++) {
            leafOfPlace[place] = ((LOWER + place % 2) << depth) + place / 2;
        }
        oldest = 0;
        size = 0;
        untilNoNaN = 0;
    }

    private void climb(int leaf, long key, int place) {
        int node = leaf;
        while (node > UPPER) {
            keys[node] = key;
            places[node] = place;
            long rival = keys[node ^ 1];
            long lost = allOnesIfLess(key, rival);
            place ^= (place ^ places[node ^ 1]) & (int) lost;
            key ^= (key ^ rival) & lost;
            node >>= 1;
        }
        keys[node] = key;
        places[node] = place;
    }

    /** Not {@code a < b ? -1 : 0}: in a deep tree the compiler makes that a branch, whose wrong guesses double the time. */
    private static long allOnesIfLess(long a, long b) {
        return ((a & ~b) | (~(a ^ b) & (a - b))) >> 63;
    }

    private static double valueOf(long key) {
        return Double.longBitsToDouble(flipIfNegative(key));
    }

    private static long flipIfNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
