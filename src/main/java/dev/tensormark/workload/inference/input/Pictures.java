package dev.tensormark.workload.inference.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import dev.tensormark.workload.inference.model.TensorFile;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * JPEG and PNG files as a model takes them. A value is {@code (level / 255 * scale - mean) / deviation}.
 *
 * @param files those in use, which are spread evenly over the {@code found} ones
 * @param scale null for 255 in a whole-numbered input and 1 in any other
 * @param mean one for all channels, or one for each in the model's order; {@code deviation} too
 * @param padding the level of a letterbox's bars, or null to stretch
 */
record Pictures(
        Path folder,
        List<Path> files,
        int found,
        boolean bgr,
        @Nullable Double scale,
        List<Double> mean,
        List<Double> deviation,
        @Nullable Integer padding)
        implements Recording {
    /** Every fork checks them all, so more take long and say little more. */
    private static final int USUAL_COUNT = 500;

    private static final int USUAL_PADDING = 114;
    private static final double WHITE = 255;

    private record Layout(int rows, int channels, int height, int width, boolean planar) {
        static @Nullable Layout of(Shape input) {
            long[] sizes = input.toArray();
            int at = sizes.length - 3;
            if (at != 0 && at != 1) {
                return null;
            }
            int rows = at == 0 ? 1 : (int) sizes[0];
            if (sizes[at] == 1 || sizes[at] == 3) {
                return new Layout(rows, (int) sizes[at], (int) sizes[at + 1], (int) sizes[at + 2], true);
            }
            return sizes[at + 2] == 1 || sizes[at + 2] == 3
                    ? new Layout(rows, (int) sizes[at + 2], (int) sizes[at], (int) sizes[at + 1], false)
                    : null;
        }
    }

    static Pictures parse(String text) {
        Map<String, String> options = new HashMap<>();
        Path folder = Recording.split(text, "bgr|scale|mean|deviation|letterbox|count", options);
        List<Path> all = Recording.filesAt(
                folder, "bgr, scale=N, mean=R/G/B, deviation=R/G/B, letterbox, count=N", "jpg", "jpeg", "png");
        int count = Math.min(
                all.size(),
                Values.wholeNumber("count", options.getOrDefault("count", String.valueOf(USUAL_COUNT)), 1, MAX_COUNT));
        List<Double> deviation = numbers("deviation", options.getOrDefault("deviation", "1"));
        List<Double> scale = options.containsKey("scale") ? numbers("scale", options.get("scale")) : List.of();
        if (deviation.contains(0.0)
                || scale.size() > 1
                || !options.getOrDefault("bgr", "").isEmpty()) {
            throw new BadInputException(
                    "In '" + text + "', bgr takes no value, scale takes one, and deviation cannot be 0.");
        }
        String padding = options.get("letterbox");
        return new Pictures(
                folder,
                IntStream.range(0, count)
                        .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
                        .toList(),
                all.size(),
                options.containsKey("bgr"),
                scale.isEmpty() ? null : scale.get(0),
                numbers("mean", options.getOrDefault("mean", "0")),
                deviation,
                padding == null
                        ? null
                        : Integer.valueOf(
                                padding.isEmpty() ? USUAL_PADDING : Values.wholeNumber("letterbox", padding, 0, 255)));
    }

    private static List<Double> numbers(String name, String text) {
        List<Double> numbers = Stream.of(text.split("/", -1))
                .map(part -> NumberUtils.toDouble(part.strip(), Double.NaN))
                .toList();
        if (!numbers.stream().allMatch(Double::isFinite) || (numbers.size() != 1 && numbers.size() != 3)) {
            throw new BadInputException(
                    name + " needs one number, or three as in 0.485/0.456/0.406, not '" + text + "'.");
        }
        return numbers;
    }

    @Override
    public int rows(String name, ElementType type, Shape input) {
        Layout layout = Layout.of(input);
        if (layout == null || input.elements() == 0 || Math.max(mean.size(), deviation.size()) > layout.channels) {
            throw new BadInputException(
                    "The input '" + name + "' is " + InferenceCase.spell(input)
                            + ". Pictures need a height and a width, with 1 or 3 channels before or after them, and no more means or deviations than channels. Give other data with each:FILE.npy.");
        }
        for (int channel = 0; channel < layout.channels; channel++) {
            if (!type.holds(value(0, channel, type)) || !type.holds(value(255, channel, type))) {
                throw new BadInputException(
                        "The " + type + " input '" + name + "' cannot take " + value(0, channel, type) + " to "
                                + value(255, channel, type) + ". Give another scale or mean.");
            }
        }
        return layout.rows;
    }

    @Override
    public int count(Shape input) {
        return files.size();
    }

    @Override
    public Reader open(Shape input) {
        Layout layout = requireNonNull(Layout.of(input));
        TensorFile made = new TensorFile();
        Map<Integer, Long> starts = new HashMap<>();
        return new Reader() {
            @Override
            public void read(int sample, Tensor row) {
                Long start = starts.get(sample);
                if (start == null) {
                    fill(files.get(sample), layout, row);
                    starts.put(sample, made.append(row.memory()));
                } else {
                    made.read(start, row.memory());
                }
            }

            @Override
            public void close() {
                made.close();
            }
        };
    }

    private void fill(Path file, Layout layout, Tensor row) {
        Pixels whole = PictureFile.read(file);
        Pixels pixels = padding == null
                ? whole.resized(layout.width, layout.height)
                : whole.letterboxed(layout.width, layout.height, padding);
        int area = layout.width * layout.height;
        for (int channel = 0; channel < layout.channels; channel++) {
            double[] values = new double[256];
            for (int level = 0; level < values.length; level++) {
                values[level] = value(level, channel, row.type());
            }
            for (int pixel = 0; pixel < area; pixel++) {
                int level =
                        layout.channels == 1 ? pixels.grey(pixel) : pixels.level(pixel, bgr ? 2 - channel : channel);
                row.set(layout.planar ? channel * area + pixel : pixel * layout.channels + channel, values[level]);
            }
        }
    }

    private double value(int level, int channel, ElementType type) {
        double value = (level / WHITE * scaleFor(type) - mean.get(channel % mean.size()))
                / deviation.get(channel % deviation.size());
        return type.isFloating() ? value : Math.rint(value);
    }

    private double scaleFor(ElementType type) {
        return requireNonNullElse(scale, type.isFloating() ? 1 : WHITE);
    }

    @Override
    public String describe(ElementType type, Shape input) {
        Layout layout = requireNonNull(Layout.of(input));
        return this + ", " + (padding == null ? "stretched" : "letterboxed on level " + padding) + " bilinearly to "
                + layout.width + " by " + layout.height + ", "
                + (layout.channels == 1 ? "grey" : bgr ? "BGR" : "RGB") + " in 0 to " + plain(List.of(scaleFor(type)))
                + (mean.equals(List.of(0.0)) ? "" : ", less " + plain(mean))
                + (deviation.equals(List.of(1.0)) ? "" : ", over " + plain(deviation));
    }

    private static String plain(List<Double> numbers) {
        return numbers.stream()
                .map(number -> BigDecimal.valueOf(number).stripTrailingZeros().toPlainString())
                .collect(joining("/"));
    }

    @Override
    public String toString() {
        return files.size() + (files.size() < found ? " of the " + found : "") + (found == 1 ? " picture" : " pictures")
                + " from " + folder.getFileName();
    }
}
