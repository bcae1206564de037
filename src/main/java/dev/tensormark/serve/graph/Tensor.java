package dev.tensormark.serve.graph;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array in native byte order. An engine reads or writes it in place, unless it is on the heap. */
public record Tensor(ElementType type, Shape shape, ByteBuffer memory) {
    /** Half of what a Java buffer can address. */
    public static final long MAX_BYTES = 1L << 30;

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

    /** For values that come and go: the garbage collector frees these promptly, and native memory only by chance. */
    public static Tensor onHeap(ElementType type, Shape shape) {
        return new Tensor(type, shape, ByteBuffer.allocate(bytesOf(type, shape)).order(ByteOrder.nativeOrder()));
    }

    /** The same memory from this element on, in a shape that fits into it. */
    public Tensor view(int start, Shape part) {
        return new Tensor(
                type,
                part,
                memory.slice(start * type.bytes(), bytesOf(type, part)).order(ByteOrder.nativeOrder()));
    }

    /**
     * Takes an array of as many floats, longs, ints or bytes. Bytes are taken as they are, so that a uint8 can be over 127.
     *
     * @return false if this type cannot hold them
     */
    public boolean copyFrom(Object array) {
        if (array instanceof float[] floats && type == ElementType.FLOAT32) {
            memory.asFloatBuffer().put(floats);
        } else if (array instanceof long[] longs && type == ElementType.INT64) {
            memory.asLongBuffer().put(longs);
        } else if (array instanceof byte[] bytes && type.bytes() == 1) {
            memory.put(0, bytes);
        } else {
            for (int i = 0; i < size(); i++) {
                double value = Array.getDouble(array, i);
                if (!type.holds(value)) {
                    return false;
                }
                set(i, value);
            }
        }
        return true;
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
