package dev.tensormark.workload.meter;

import java.util.Arrays;

/** A window's values in order, with NaN last. They are held as longs that sort the same way and compare faster. */
final class SortedValues {
    /** Each change moves a third of the values on average, so past this many a fresh sort is cheaper. */
    static final int CHANGES_WORTH_A_SORT = 256;

    private final long[] keys;
    private int size;

    SortedValues(int capacity) {
        keys = new long[capacity];
    }

    void add(double value) {
        long key = toKey(value);
        int at = firstNotBelow(key);
        System.arraycopy(keys, at, keys, at + 1, size++ - at);
        keys[at] = key;
    }

    void replace(double present, double value) {
        long key = toKey(value);
        int from = firstNotBelow(toKey(present));
        int to = firstNotBelow(key);
        if (to > from) {
            System.arraycopy(keys, from + 1, keys, from, --to - from);
        } else {
            System.arraycopy(keys, to, keys, to + 1, from - to);
        }
        keys[to] = key;
    }

    /** Takes {@code count} values from a ring whose length is a power of two. */
    void setAll(int count, double[] ring, int first) {
        size = count;
        for (int i = 0; i < size; i++) {
            keys[i] = toKey(ring[(first + i) & (ring.length - 1)]);
        }
        Arrays.sort(keys, 0, size);
    }

    void clear() {
        size = 0;
    }

    double median() {
        if (size == 0 || Double.isNaN(valueAt(size - 1))) {
            return Double.NaN;
        }
        return size % 2 == 1 ? valueAt(size / 2) : (valueAt(size / 2 - 1) + valueAt(size / 2)) / 2;
    }

    /** A binary search whose only choice compiles to a conditional move: a branch here would be a coin toss. */
    private int firstNotBelow(long key) {
        int first = 0;
        int left = size + 1;
        while (left > 1) {
            int half = left / 2;
            first += keys[first + half - 1] < key ? half : 0;
            left -= half;
        }
        return first;
    }

    private double valueAt(int index) {
        return Double.longBitsToDouble(flipIfNegative(keys[index]));
    }

    private static long toKey(double value) {
        return flipIfNegative(Double.doubleToLongBits(value));
    }

    private static long flipIfNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
