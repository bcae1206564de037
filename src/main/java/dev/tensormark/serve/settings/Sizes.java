package dev.tensormark.serve.settings;

import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of a model's inputs. With dynamic shapes they are limits, and a call may be smaller.
 *
 * @param batch null to follow the model
 * @param shape of the main input without its batch; null to follow the model
 * @param maxLength the size of the main input's first free axis after the batch; it makes the shapes dynamic
 * @param inputs the {@code inputs} parameter: further sizes, constants and carried state
 */
public record Sizes(
        ShapeMode shapes,
        @Nullable Integer batch,
        @Nullable Shape shape,
        @Nullable Integer maxLength,
        String inputs) {
    /** The shape of a row that is one value. */
    public static final String SCALAR = "scalar";

    static Shape parseShape(String text) {
        return Values.fold(text).equals(SCALAR) ? Shape.of() : Shape.parse(text);
    }

    public static String spell(Shape shape) {
        return shape.sizes().isEmpty() ? SCALAR : shape.toString();
    }
}
