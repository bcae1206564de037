package dev.tensormark.result;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counted values in ascending order. */
public final class Histogram {
    private final double[] values;
    private final long[] counts;

    private final List<Histogram> forkTails;

    private Histogram(double[] values, long[] counts, List<Histogram> forkTails) {
        this.forkTails = forkTails;
        this.values = values;
        this.counts = counts;
    }

    public double[] values() {
        return values.clone();
    }

    public long[] counts() {
        return counts.clone();
    }

    public long total() {
        return LongStream.of(counts).sum();
    }

    /** Each fork's own, which are exact from their 95th percentile up only. */
    public List<Histogram> forkTails() {
        return forkTails;
    }

    /** With the lowest values, nine tenths of all at most, counted as the highest of them. */
    private Histogram tail() {
        int first = 0;
        long below = counts[0];
        for (long most = total() * 9 / 10 - 1;
                first + 1 < counts.length && below + counts[first + 1] <= most;
                first++) {
            below += counts[first + 1];
        }
        long[] kept = Arrays.copyOfRange(counts, first, counts.length);
        kept[0] = below;
        return new Histogram(Arrays.copyOfRange(values, first, values.length), kept, List.of());
    }

    /** Counts values in a small map and folds that into arrays now and then, so that millions of them fit. */
    public static final class Builder {
        private static final int FOLD_AT = 1 << 17;

        private final TreeMap<Double, Long> recent = new TreeMap<>();
        private final List<Histogram> forkTails = new ArrayList<>();
        private double[] values = {};
        private long[] counts = {};

        public void add(double value, long count) {
            int known = Arrays.binarySearch(values, value);
            if (known >= 0) {
                counts[known] += count;
            } else {
                recent.merge(value, count, Long::sum);
            }
            if (recent.size() == FOLD_AT) {
                fold();
            }
        }

        public Histogram build() {
            fold();
            return new Histogram(values, counts, List.copyOf(forkTails));
        }

        /** Adds all of a fork's values, of which there is at least one. */
        public void addFork(Histogram fork) {
            for (int i = 0; i < fork.values.length; i++) {
                add(fork.values[i], fork.counts[i]);
            }
            forkTails.add(fork.tail());
        }

        private void fold() {
            int from = values.length - 1;
            int to = from + recent.size();
            values = Arrays.copyOf(values, to + 1);
            counts = Arrays.copyOf(counts, to + 1);
            for (Map.Entry<Double, Long> next : recent.descendingMap().entrySet()) {
                for (; from >= 0 && values[from] > next.getKey(); from--, to--) {
                    values[to] = values[from];
                    counts[to] = counts[from];
                }
                values[to] = next.getKey();
                counts[to--] = next.getValue();
            }
            recent.clear();
        }
    }

    double mean() {
        double[] times = values();
        long[] calls = counts();
        return IntStream.range(0, times.length)
                        .mapToDouble(i -> times[i] * calls[i])
                        .sum()
                / total();
    }
}
