package dev.tensormark.workload.inference;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Random;

/** A float32 array in native memory, which an engine reads or writes in place. */
record Tensor(Shape shape, FloatBuffer values) {
    /** One gibibyte: half of what a Java buffer can address. */
    static final long MAX_ELEMENTS = 1L << 28;

    private static final int CACHE_LINE = 64;

    static Tensor allocate(Shape shape) {
        if (shape.elements() > MAX_ELEMENTS) {
            throw new BadInputException(tooLarge(shape));
        }
        int bytes = (int) shape.elements() * Float.BYTES;
        // Aligned, so that a fork's speed does not depend on where the allocator happened to put the buffer.
        ByteBuffer memory = ByteBuffer.allocateDirect(bytes + 2 * CACHE_LINE).alignedSlice(CACHE_LINE);
        return new Tensor(
                shape, memory.limit(bytes).order(ByteOrder.nativeOrder()).asFloatBuffer());
    }

    static Tensor standardNormal(Shape shape, long seed) {
        Tensor tensor = allocate(shape);
        Random random = new Random(seed);
        for (int i = 0; i < tensor.size(); i++) {
            tensor.values.put(i, (float) random.nextGaussian());
        }
        return tensor;
    }

    static String tooLarge(Shape shape) {
        return "A tensor of " + shape + " is over the limit of " + MAX_ELEMENTS
                + " values (1 GiB). Choose a smaller batch or shape.";
    }

    int size() {
        return values.capacity();
    }

    void fill(float value) {
        for (int i = 0; i < size(); i++) {
            values.put(i, value);
        }
    }
}
