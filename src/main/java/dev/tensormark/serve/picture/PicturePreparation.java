package dev.tensormark.serve.picture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a picture becomes a row of a model's input. A value is {@code (level / 255 * scale - mean) / deviation}.
 *
 * @param scale null for 255 in a whole-numbered input and 1 in any other
 * @param mean one for all channels, or one for each in the model's order; {@code deviation} too
 * @param padding the level of a letterbox's bars, or null to stretch
 */
public record PicturePreparation(
        boolean bgr,
        @Nullable Double scale,
        List<Double> mean,
        List<Double> deviation,
        @Nullable Integer padding) {
    public static final List<String> OPTIONS = List.of("bgr", "scale", "mean", "deviation", "letterbox");

    private static final int USUAL_PADDING = 114;
    private static final int LEVELS = 256;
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

    /** Reads options with colons between them, such as {@code bgr:letterbox}. With none, a picture is stretched to RGB. */
    public static PicturePreparation parse(String text) {
        Map<String, String> options = new HashMap<>();
        for (String option : StringUtils.split(text.strip(), ':')) {
            String name = Values.fold(StringUtils.substringBefore(option, '='));
            if (!OPTIONS.contains(name)) {
                throw new BadInputException(Values.unknown("option for pictures", name, OPTIONS));
            }
            if (options.put(name, StringUtils.substringAfter(option, '=').strip()) != null) {
                throw new BadInputException("'" + text + "' sets " + name + " twice. Keep one.");
            }
        }
        return of(options);
    }

    /** From the options' values by their names. One that takes no value has an empty one. */
    public static PicturePreparation of(Map<String, String> options) {
        List<Double> deviation = numbers("deviation", options.getOrDefault("deviation", "1"));
        List<Double> scale = options.containsKey("scale") ? numbers("scale", options.get("scale")) : List.of();
        if (deviation.contains(0.0)
                || scale.size() > 1
                || !options.getOrDefault("bgr", "").isEmpty()) {
            throw new BadInputException(
                    "For pictures, bgr takes no value, scale takes one, and deviation cannot be 0.");
        }
        String padding = options.get("letterbox");
        return new PicturePreparation(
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

    /**
     * How many pictures fill this input at once.
     *
     * @throws BadInputException if it cannot take such pictures
     */
    public int rows(String name, ElementType type, Shape input) {
        Layout layout = Layout.of(input);
        if (layout == null || input.elements() == 0 || Math.max(mean.size(), deviation.size()) > layout.channels) {
            throw new BadInputException(
                    "The input '" + name + "' is " + (input.sizes().isEmpty() ? "scalar" : input)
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

    /** Where the picture comes to lie in an input of this shape. */
    public Fit fit(Picture picture, Shape input) {
        Layout layout = requireNonNull(Layout.of(input));
        return Fit.of(picture.width(), picture.height(), layout.width, layout.height, padding != null);
    }

    /** Writes the picture into one row of an input of this shape. */
    public void fill(Picture picture, Shape input, Tensor row) {
        Layout layout = requireNonNull(Layout.of(input));
        Picture fitted =
                picture.fitted(fit(picture, input), layout.width, layout.height, requireNonNullElse(padding, 0));
        int area = layout.width * layout.height;
        for (int channel = 0; channel < layout.channels; channel++) {
            double[] values = new double[LEVELS];
            for (int level = 0; level < LEVELS; level++) {
                values[level] = value(level, channel, row.type());
            }
            for (int pixel = 0; pixel < area; pixel++) {
                int level =
                        layout.channels == 1 ? fitted.grey(pixel) : fitted.level(pixel, bgr ? 2 - channel : channel);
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

    /** In words, for a report. */
    public String describe(ElementType type, Shape input) {
        Layout layout = requireNonNull(Layout.of(input));
        return (padding == null ? "stretched" : "letterboxed on level " + padding) + " bilinearly to "
                + layout.width + " by " + layout.height + ", "
                + (layout.channels == 1 ? "grey" : bgr ? "BGR" : "RGB") + " in 0 to " + plain(List.of(scaleFor(type)))
                + (mean.equals(List.of(0.0)) ? "" : ", less " + plain(mean))
                + (deviation.equals(List.of(1.0)) ? "" : ", over " + plain(deviation));
    }

    private static String plain(List<Double> numbers) {
        return numbers.stream().map(Values::plain).collect(joining("/"));
    }

    /** The options, which {@link #parse} reads back. */
    @Override
    public String toString() {
        List<String> options = new ArrayList<>(bgr ? List.of("bgr") : List.of());
        if (scale != null) {
            options.add("scale=" + plain(List.of(scale)));
        }
        options.addAll(List.of("mean=" + plain(mean), "deviation=" + plain(deviation)));
        if (padding != null) {
            options.add("letterbox=" + padding);
        }
        return String.join(":", options);
    }
}
