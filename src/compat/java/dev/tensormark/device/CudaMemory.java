package dev.tensormark.device;

import java.nio.ByteBuffer;

/**
 * A block of device memory, or of pinned host memory.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class CudaMemory {
    final dev.tensormark.workload.cuda.CudaMemory moved;

    CudaMemory(dev.tensormark.workload.cuda.CudaMemory moved) {
        this.moved = moved;
    }

    public long address() {
        return moved.address();
    }

    public ByteBuffer bytes() {
        return moved.bytes();
    }
}
