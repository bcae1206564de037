package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that an input gets. Its {@code toString} describes them. */
public sealed interface Fill permits Fill.Normal, Fill.Range, Fill.Previous, NpyFile, Samples, Recorded {
    Pattern PADDING_MASK = Pattern.compile(".*pad(ding)?_?mask");
    Pattern LENGTHS = Pattern.compile(".*(len|lens|length|lengths)");

    /**
     * The values of each call in turn.
     *
     * @param streaming whether the model carries state from call to call
     */
    List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming);

    private static List<Tensor> drawn(ElementType type, Shape shape, DoubleSupplier values) {
        Tensor tensor = Tensor.allocate(type, shape);
        tensor.fill(values);
        return List.of(tensor);
    }

    /** The user's files that the values come from. */
    default List<Path> files() {
        return List.of();
    }

    /**
     * Values that a model is likely to accept, going by the input's name, type and use.
     *
     * @param tableRows the size of the table that the input indexes, if it does
     * @param length the size of the main input's first free axis after the batch, for an input that gives lengths
     */
    static Fill usual(Port input, @Nullable Long tableRows, long length) {
        ElementType type = requireNonNull(input.type());
        String name = Values.fold(input.name());
        boolean scalar = input.axes() != null && input.axes().isEmpty();
        if (tableRows != null && tableRows > 0 && !name.contains("mask")) {
            return new Range(0, type.holds(tableRows - 1.0) ? tableRows - 1.0 : 1, true);
        }
        if (name.contains("mask")) {
            return Range.constant(hidesWithOnes(input) ? 0 : 1);
        }
        if (isASampleRate(input) && type.holds(16_000)) {
            return Range.constant(16_000);
        }
        if (type.isFloating()) {
            return scalar ? Range.constant(1) : new Normal();
        }
        if (givesLengths(input) && type.holds((double) length)) {
            return Range.constant((double) length);
        }
        if (scalar) {
            return Range.constant(1);
        }
        return switch (type) {
            case UINT8 -> new Range(0, 255, true);
            case INT8 -> new Range(-128, 127, true);
            // Safe as an index into nearly any table that could not be found.
            default -> new Range(0, 1, true);
        };
    }

    /** In PyTorch's padding masks, true hides a position. In other masks it keeps one. */
    static boolean hidesWithOnes(Port mask) {
        return PADDING_MASK.matcher(Values.fold(mask.name())).matches();
    }

    static boolean givesLengths(Port input) {
        return LENGTHS.matcher(Values.fold(input.name())).matches();
    }

    static boolean isASampleRate(Port input) {
        return Values.fold(input.name()).matches("sr|sampl(e|ing)_?rate");
    }

    /** What an output held after the call before. The first call gets zeros. */
    record Previous(String output) implements Fill {
        @Override
        public List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
            return drawn(type, shape, () -> 0);
        }

        @Override
        public String toString() {
            return "carried from " + output;
        }
    }

    record Normal() implements Fill {
        @Override
        public List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
            return drawn(type, shape, new Random(seed)::nextGaussian);
        }

        @Override
        public String toString() {
            return "standard normal";
        }
    }

    /** Uniform, with both ends included. */
    record Range(double low, double high, boolean whole) implements Fill {
        static Range constant(double value) {
            return new Range(value, value, false);
        }

        @Override
        public List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
            Random random = new Random(seed);
            return drawn(
                    type,
                    shape,
                    whole
                            ? () -> (double) random.nextLong((long) low, (long) high + 1)
                            : () -> low + random.nextDouble() * (high - low));
        }

        @Override
        public String toString() {
            return low == high ? "all " + Values.plain(low) : Values.plain(low) + " to " + Values.plain(high);
        }
    }
}
