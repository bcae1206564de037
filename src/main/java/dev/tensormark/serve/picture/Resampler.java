package dev.tensormark.serve.picture;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Bilinear resizing along one axis, over all the pixels that a new one covers. Java 2D looks at four only, and so differs from
 * Pillow and torchvision, with which models are trained.
 */
final class Resampler {
    /** Weights are whole numbers with so many binary places, which leaves room for a level and a carry in an int. */
    private static final int PLACES = 22;

    private static final int HALF = 1 << (PLACES - 1);

    private final int from;
    private final int[] firsts;
    private final int[][] weights;

    Resampler(int from, int to) {
        this.from = from;
        firsts = new int[to];
        weights = new int[to][];
        double step = (double) from / to;
        double reach = Math.max(1, step);
        for (int target = 0; target < to; target++) {
            double middle = (target + 0.5) * step;
            firsts[target] = (int) Math.max(0, middle - reach + 0.5);
            double[] shares = IntStream.range(firsts[target], (int) Math.min(from, middle + reach + 0.5))
                    .mapToDouble(source -> Math.max(0, 1 - Math.abs(source + 0.5 - middle) / reach))
                    .toArray();
            double all = DoubleStream.of(shares).sum();
            weights[target] = DoubleStream.of(shares)
                    .mapToInt(share -> (int) Math.round(share / all * (1 << PLACES)))
                    .toArray();
        }
    }

    /** Resizes each row of RGB levels. */
    byte[] across(byte[] levels) {
        int rows = levels.length / (3 * from);
        byte[] result = new byte[3 * firsts.length * rows];
        for (int row = 0, out = 0; row < rows; row++) {
            for (int x = 0; x < firsts.length; x++) {
                int in = 3 * (row * from + firsts[x]);
                int red = HALF;
                int green = HALF;
                int blue = HALF;
                for (int weight : weights[x]) {
                    red += weight * Byte.toUnsignedInt(levels[in++]);
                    green += weight * Byte.toUnsignedInt(levels[in++]);
                    blue += weight * Byte.toUnsignedInt(levels[in++]);
                }
                result[out++] = level(red);
                result[out++] = level(green);
                result[out++] = level(blue);
            }
        }
        return result;
    }

    /** Resizes each column. */
    byte[] down(byte[] levels) {
        int[] sums = new int[levels.length / from];
        byte[] result = new byte[sums.length * firsts.length];
        for (int y = 0; y < firsts.length; y++) {
            Arrays.fill(sums, HALF);
            int in = firsts[y] * sums.length;
            for (int weight : weights[y]) {
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += weight * Byte.toUnsignedInt(levels[in + i]);
                }
                in += sums.length;
            }
            for (int i = 0; i < sums.length; i++) {
                result[y * sums.length + i] = level(sums[i]);
            }
        }
        return result;
    }

    private static byte level(int sum) {
        return (byte) Math.min(255, sum >> PLACES);
    }
}
