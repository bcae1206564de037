package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import java.util.OptionalDouble;

/**
 * One input of a model, with its sizes settled.
 *
 * @param shape the largest that it takes
 * @param batch the axis that counts a call's rows
 * @param length the axis that counts a row's tokens or frames
 */
public record Input(Port port, Shape shape, Fill fill, Axis batch, Axis length) {
    /**
     * An axis by its index.
     *
     * @param varies whether a call may be smaller along it
     */
    public record Axis(int index, boolean varies) {
        static final Axis NONE = new Axis(-1, false);

        public boolean exists() {
            return index >= 0;
        }
    }

    public String name() {
        return port.name();
    }

    public ElementType type() {
        return requireNonNull(port.type());
    }

    public boolean isCarried() {
        return fill instanceof Fill.Previous;
    }

    /** What every element holds, if that is one value. */
    public OptionalDouble constant() {
        return fill instanceof Fill.Range range && range.low() == range.high()
                ? OptionalDouble.of(range.low())
                : OptionalDouble.empty();
    }

    /** Its shape in a call of so many rows of this length. An axis that does not vary keeps its size. */
    public Shape shapeFor(int rows, int rowLength) {
        long[] sizes = shape.toArray();
        if (batch.varies) {
            sizes[batch.index] = rows;
        }
        if (length.varies) {
            sizes[length.index] = rowLength;
        }
        return Shape.of(sizes);
    }

    /** The size along one of its two axes; 1 if it lacks that axis. */
    int size(Axis axis) {
        return axis.exists() ? shape.sizes().get(axis.index).intValue() : 1;
    }
}
