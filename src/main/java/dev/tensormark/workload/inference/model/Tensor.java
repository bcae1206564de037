package dev.tensormark.workload.inference.model;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array in native memory, which an engine reads or writes in place. */
public record Tensor(ElementType type, Shape shape, ByteBuffer memory) {
    /** Half of what a Java buffer can address. */
    private static final long MAX_BYTES = 1L << 30;

    private static final int CACHE_LINE = 64;

    public static Tensor allocate(ElementType type, Shape shape) {
        int bytes = bytesOf(type, shape);
        try {
            // Aligned, so that a fork's speed does not depend on where the allocator happened to put the buffer.
            ByteBuffer memory =
                    ByteBuffer.allocateDirect(bytes + 2 * CACHE_LINE).alignedSlice(CACHE_LINE);
            return new Tensor(type, shape, memory.slice(0, bytes).order(ByteOrder.nativeOrder()));
        } catch (OutOfMemoryError e) {
            throw new BadInputException("There is no memory left for a tensor of " + shape
                    + ". Choose a smaller batch or shape, or raise the JVM's -XX:MaxDirectMemorySize.");
        }
    }

    public static Tensor copyOf(ElementType type, Shape shape, ByteBuffer source) {
        Tensor copy = allocate(type, shape);
        copy.memory.put(0, source, 0, copy.memory.capacity());
        return copy;
    }

    /** As {@link #copyOf}, but into the earlier tensor where that has this type and shape. */
    public static Tensor refill(@Nullable Tensor earlier, ElementType type, Shape shape, ByteBuffer source) {
        if (earlier == null || earlier.type != type || !earlier.shape.equals(shape)) {
            return copyOf(type, shape, source);
        }
        earlier.memory.put(0, source, 0, earlier.memory.capacity());
        return earlier;
    }

    /**
     * The size of such a tensor.
     *
     * @throws BadInputException if that is over the limit
     */
    public static int bytesOf(ElementType type, Shape shape) {
        if (shape.elements() > MAX_BYTES / type.bytes()) {
            throw new BadInputException("A " + type + " tensor of " + shape
                    + " is over the limit of 1 GiB. Choose a smaller batch or shape.");
        }
        return (int) shape.elements() * type.bytes();
    }

    public int size() {
        return memory.capacity() / type.bytes();
    }

    public double get(int index) {
        return type.get(memory, index);
    }

    /** A whole number exactly, which a double cannot hold from 2^53 up. */
    public long label(int index) {
        return type == ElementType.INT64 ? memory.getLong(index * Long.BYTES) : (long) get(index);
    }

    public void set(int index, double value) {
        type.put(memory, index, value);
    }

    public void fill(DoubleSupplier values) {
        for (int i = 0, size = size(); i < size; i++) {
            type.put(memory, i, values.getAsDouble());
        }
    }

    /** The same values as the given type, copied only if it is another. */
    public Tensor as(ElementType other) {
        if (other == type) {
            return this;
        }
        Tensor converted = allocate(other, shape);
        converted.fill(IntStream.range(0, size()).mapToDouble(this::get).iterator()::nextDouble);
        return converted;
    }
}
