package dev.tensormark.workload.inference.input;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A picture as 8-bit red, green and blue, pixel by pixel and row by row. */
final class Pixels {
    private final int width;
    private final int height;
    private final byte[] levels;

    Pixels(int width, int height) {
        this.width = width;
        this.height = height;
        levels = new byte[3 * width * height];
    }

    void set(int pixel, int channel, double level) {
        levels[3 * pixel + channel] = (byte) Math.max(0, Math.min(255, (int) (level + 0.5)));
    }

    int level(int pixel, int channel) {
        return Byte.toUnsignedInt(levels[3 * pixel + channel]);
    }

    /** ITU-R 601 luma. */
    int grey(int pixel) {
        return (299 * level(pixel, 0) + 587 * level(pixel, 1) + 114 * level(pixel, 2) + 500) / 1000;
    }

    /** Upright, by an Exif orientation from 1 to 8. */
    Pixels upright(int orientation) {
        if (orientation < 2 || orientation > 8) {
            return this;
        }
        boolean sideways = orientation >= 5;
        boolean mirrored = List.of(2, 3, 7, 8).contains(orientation);
        boolean upsideDown = List.of(3, 4, 6, 7).contains(orientation);
        Pixels turned = sideways ? new Pixels(height, width) : new Pixels(width, height);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int across = mirrored ? width - 1 - x : x;
                int down = upsideDown ? height - 1 - y : y;
                System.arraycopy(
                        levels,
                        3 * (y * width + x),
                        turned.levels,
                        3 * (sideways ? across * height + down : down * width + across),
                        3);
            }
        }
        return turned;
    }

    /** Bilinear, over all the pixels that a new one covers. Java 2D looks at four only, and so differs from Pillow and torchvision. */
    Pixels resized(int newWidth, int newHeight) {
        return resampledAndTransposed(newWidth).resampledAndTransposed(newHeight);
    }

    /** As large as fits without distortion, in the middle of bars of one level. */
    Pixels letterboxed(int boxWidth, int boxHeight, int padding) {
        double factor = Math.min((double) boxWidth / width, (double) boxHeight / height);
        Pixels inner =
                resized((int) Math.max(1, Math.rint(factor * width)), (int) Math.max(1, Math.rint(factor * height)));
        Pixels box = new Pixels(boxWidth, boxHeight);
        Arrays.fill(box.levels, (byte) padding);
        int corner = (boxHeight - inner.height) / 2 * boxWidth + (boxWidth - inner.width) / 2;
        for (int y = 0; y < inner.height; y++) {
            System.arraycopy(
                    inner.levels, 3 * y * inner.width, box.levels, 3 * (corner + y * boxWidth), 3 * inner.width);
        }
        return box;
    }

    private Pixels resampledAndTransposed(int newWidth) {
        Pixels result = new Pixels(height, newWidth);
        double step = (double) width / newWidth;
        double reach = Math.max(1, step);
        for (int x = 0; x < newWidth; x++) {
            double middle = (x + 0.5) * step;
            int from = (int) Math.max(0, middle - reach + 0.5);
            double[] weights = IntStream.range(from, (int) Math.min(width, middle + reach + 0.5))
                    .mapToDouble(source -> Math.max(0, 1 - Math.abs(source + 0.5 - middle) / reach))
                    .toArray();
            double all = DoubleStream.of(weights).sum();
            for (int y = 0; y < height; y++) {
                for (int channel = 0; channel < 3; channel++) {
                    double sum = 0;
                    for (int i = 0; i < weights.length; i++) {
                        sum += weights[i] * level(y * width + from + i, channel);
                    }
                    result.set(x * height + y, channel, sum / all);
                }
            }
        }
        return result;
    }
}
