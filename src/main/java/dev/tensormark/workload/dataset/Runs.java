package dev.tensormark.workload.dataset;

import java.util.Arrays;

/** Some rows of a vector, as runs of rows that follow each other. A list of a million items is one run. */
final class Runs {
    private int[] starts = new int[16];
    private int[] ends = new int[starts.length];
    private int count;
    private int rows;

    /** Adds the rows from one number up to the other, and returns how many those are. */
    int add(long from, long to) {
        int length = Math.toIntExact(to - from);
        if (length == 0) {
            return 0;
        }
        if (count == 0 || ends[count - 1] != from) {
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            starts[count++] = Math.toIntExact(from);
        }
        ends[count - 1] = Math.toIntExact(to);
        rows = Math.addExact(rows, length);
        return length;
    }

    int count() {
        return count;
    }

    int start(int run) {
        return starts[run];
    }

    int end(int run) {
        return ends[run];
    }

    int rows() {
        return rows;
    }
}
