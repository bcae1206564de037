package dev.tensormark.workload.training.layer;

import java.nio.FloatBuffer;
import org.bytedeco.javacpp.FloatPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** An ND4J array as BLAS and plain Java see it. Java's loops vectorise only on heap arrays, so values are copied across. */
public final class NativeFloats implements AutoCloseable {
    private final INDArray array;
    private final FloatPointer pointer;
    private final FloatBuffer values;

    public NativeFloats(int length) {
        array = Nd4j.create(DataType.FLOAT, length);
        pointer =
                new FloatPointer(array.data().addressPointer()).capacity(length).limit(length);
        values = pointer.asBuffer();
    }

    public INDArray array() {
        return array;
    }

    /** There is one pointer, which the next call moves, so that a step allocates nothing. */
    public FloatPointer at(int offset) {
        return pointer.position(offset);
    }

    public void write(int offset, float[] source, int length) {
        values.put(offset, source, 0, length);
    }

    public void read(int offset, float[] target, int length) {
        values.get(offset, target, 0, length);
    }

    @Override
    public void close() {
        array.close();
    }
}
