package dev.tensormark.workload.training.layer;

import dev.tensormark.workload.Nd4jBackend;
import java.nio.FloatBuffer;
import org.bytedeco.javacpp.FloatPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Native memory as BLAS, ND4J and plain Java see it. Java's loops vectorise only on heap arrays, so values are copied across. */
public final class NativeFloats implements AutoCloseable {
    /** BLAS's vectors are as wide as a cache line, and one that lies across two costs two loads. */
    private static final int CACHE_LINE = 64;

    private final INDArray memory;
    private final FloatPointer pointer;
    private final FloatBuffer values;

    public NativeFloats(int length) {
        memory = Nd4j.create(DataType.FLOAT, length + CACHE_LINE / Float.BYTES);
        FloatPointer all = new FloatPointer(memory.data().addressPointer())
                .capacity(memory.length())
                .limit(memory.length());
        values = all.asBuffer().slice(Math.floorMod(-all.address(), CACHE_LINE) / Float.BYTES, length);
        pointer = ownPointer();
    }

    /** A view, which must not be used once this is closed. */
    public INDArray array() {
        return Nd4jBackend.view(values, values.capacity());
    }

    /** There is one pointer, which the next call moves, so that a step allocates nothing. */
    public FloatPointer at(int offset) {
        return pointer.position(offset);
    }

    /** A pointer for another thread, since {@link Blas} moves a pointer while it works. */
    public FloatPointer ownPointer() {
        return new FloatPointer(values);
    }

    public void write(int offset, float[] source, int length) {
        values.put(offset, source, 0, length);
    }

    public void read(int offset, float[] target, int length) {
        values.get(offset, target, 0, length);
    }

    @Override
    public void close() {
        memory.close();
    }
}
