package dev.tensormark.workload.array;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Direct buffers on cache-line boundaries. The collector frees them, so a stale view can never crash the JVM. */
final class HostMemory implements Pool.Memory<ByteBuffer> {
    static final int CACHE_LINE = 64;

    @Override
    public Optional<ByteBuffer> allocate(int bytes) {
        try {
            return Optional.of(ByteBuffer.allocateDirect(bytes + CACHE_LINE - 1).alignedSlice(CACHE_LINE));
        } catch (OutOfMemoryError noRoom) {
            return Optional.empty();
        }
    }

    @Override
    public void free(ByteBuffer block) {}

    @Override
    public String advice() {
        return "Use a smaller shape or batch, or raise the JVM's -XX:MaxDirectMemorySize.";
    }
}
