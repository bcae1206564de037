package dev.tensormark.workload.array;

import dev.tensormark.common.BadInputException;
import dev.tensormark.workload.cuda.CudaMemory;

/** An array in the CUDA device's memory. Only the {@link Stacker} that made it can use it. */
public final class DeviceArray extends FloatArray {
    private final Pool<CudaMemory> pool;
    private final CudaMemory block;

    DeviceArray(long[] sizes, int bytes, Pool<CudaMemory> pool) {
        super(sizes, bytes);
        this.pool = pool;
        block = pool.take(bytes);
    }

    CudaMemory block(Pool<CudaMemory> usersPool) {
        checkOpen();
        if (usersPool != pool) {
            // Its own stream may not have written it yet.
            throw new BadInputException("This device array belongs to another Stacker. Pass it through the host.");
        }
        return block;
    }

    @Override
    void release() {
        pool.giveBack(block, bytes);
    }
}
