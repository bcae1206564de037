package dev.tensormark.workload.array;

import dev.tensormark.common.Shape;

/** A dense float32 array in row-major order. Closing gives its memory back to the {@link Stacker} that made it. */
public abstract sealed class FloatArray implements AutoCloseable permits HostArray, DeviceArray {
    final long[] sizes;
    final int bytes;
    private boolean closed;

    FloatArray(long[] sizes, int bytes) {
        this.sizes = sizes;
        this.bytes = bytes;
    }

    public final Shape shape() {
        return Shape.of(sizes);
    }

    /** Closing twice does nothing. */
    @Override
    public final void close() {
        if (!closed) {
            closed = true;
            release();
        }
    }

    abstract void release();

    final void checkOpen() {
        if (closed) {
            throw new IllegalStateException("This array is closed. Close an array only after its last use.");
        }
    }
}
