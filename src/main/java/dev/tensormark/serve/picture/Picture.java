package dev.tensormark.serve.picture;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.tensormark.common.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.stream.FileImageInputStream;

/** A picture as 8-bit red, green and blue, pixel by pixel and row by row. Threads can share it. */
public final class Picture {
    static final long MAX_PIXELS = 100_000_000;

    private final int width;
    private final int height;
    private final byte[] levels;

    Picture(int width, int height) {
        this(width, height, new byte[3 * width * height]);
    }

    Picture(int width, int height, byte[] levels) {
        this.width = width;
        this.height = height;
        this.levels = levels;
    }

    /**
     * Decodes a JPEG or PNG file as the output check does, and turns it upright.
     *
     * @throws BadInputException if it is damaged, of another format, or over 100 million pixels
     */
    public static Picture read(Path file) {
        return PictureFile.read("The picture " + file, () -> new FileImageInputStream(file.toFile()));
    }

    /** As {@link #read}, from a file's content. */
    public static Picture decode(byte[] file) {
        return PictureFile.read("The picture", () -> new ByteArrayImageInputStream(file));
    }

    /** Copies a decoded frame, which has red, green and blue for each pixel, row by row. */
    public static Picture ofRgb(int width, int height, byte[] levels) {
        long pixels = (long) width * height;
        if (width < 1 || height < 1 || pixels > MAX_PIXELS || levels.length != 3 * pixels) {
            throw new BadInputException("A picture takes 3 bytes for each of 1 to 100 million pixels. This one of "
                    + width + " by " + height + " has " + levels.length + ".");
        }
        return new Picture(width, height, levels.clone());
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    void set(int pixel, int channel, int level) {
        levels[3 * pixel + channel] = (byte) level;
    }

    int level(int pixel, int channel) {
        return Byte.toUnsignedInt(levels[3 * pixel + channel]);
    }

    /** ITU-R 601 luma. */
    int grey(int pixel) {
        return (299 * level(pixel, 0) + 587 * level(pixel, 1) + 114 * level(pixel, 2) + 500) / 1000;
    }

    /** Upright, by an Exif orientation from 1 to 8. */
    Picture upright(int orientation) {
        if (orientation < 2 || orientation > 8) {
            return this;
        }
        boolean sideways = orientation >= 5;
        boolean mirrored = List.of(2, 3, 7, 8).contains(orientation);
        boolean upsideDown = List.of(3, 4, 6, 7).contains(orientation);
        Picture turned = sideways ? new Picture(height, width) : new Picture(width, height);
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

    /** Resized to the rectangle, within a box whose other pixels have one level. */
    Picture fitted(Fit fit, int boxWidth, int boxHeight, int padding) {
        Resampler across = new Resampler(width, fit.width());
        Resampler down = new Resampler(height, fit.height());
        // Pillow resizes the rows first. For a very tall and narrow picture, that would take gigabytes in between.
        boolean rowsFirst = (long) fit.width() * height <= (long) width * height + (long) boxWidth * boxHeight;
        byte[] inner = rowsFirst ? down.down(across.across(levels)) : across.across(down.down(levels));
        Picture box = new Picture(boxWidth, boxHeight);
        Arrays.fill(box.levels, (byte) padding);
        for (int y = 0; y < fit.height(); y++) {
            System.arraycopy(
                    inner,
                    3 * y * fit.width(),
                    box.levels,
                    3 * ((fit.top() + y) * boxWidth + fit.left()),
                    3 * fit.width());
        }
        return box;
    }
}
