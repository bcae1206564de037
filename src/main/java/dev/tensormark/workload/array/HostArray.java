package dev.tensormark.workload.array;

import dev.tensormark.workload.Nd4jBackend;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;

/** An array in host memory, outside the Java heap. */
public final class HostArray extends FloatArray {
    private final Pool<ByteBuffer> pool;
    private final ByteBuffer block;

    HostArray(long[] sizes, int bytes, Pool<ByteBuffer> pool) {
        super(sizes, bytes);
        this.pool = pool;
        block = pool.take(bytes);
    }

    /** The values, without a copy. Once the array is closed, the view may show another array's. */
    public FloatBuffer values() {
        return block().slice(0, bytes).order(ByteOrder.nativeOrder()).asFloatBuffer();
    }

    /** The same memory as an ND4J array. Do not use the view once this array is closed. */
    public INDArray toNd4j() {
        return Nd4jBackend.view(values(), sizes);
    }

    ByteBuffer block() {
        checkOpen();
        return block;
    }

    @Override
    void release() {
        pool.giveBack(block, bytes);
    }
}
