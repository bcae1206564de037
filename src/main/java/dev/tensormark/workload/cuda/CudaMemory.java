package dev.tensormark.workload.cuda;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import org.jspecify.annotations.Nullable;

/** A block of device memory, or of pinned host memory. {@link CudaStream} allocates it, and frees it on request. */
public final class CudaMemory {
    private final CUdeviceptr pointer;
    private final long address;
    private final @Nullable ByteBuffer pinned;

    CudaMemory(CUdeviceptr pointer, @Nullable ByteBuffer pinned) {
        this.pointer = pointer;
        this.pinned = pinned;
        address = new Opened(pointer).address();
    }

    /** The address that a kernel uses. */
    public long address() {
        return address;
    }

    /** The bytes of a pinned block, in native order. They must not be touched once it is freed. */
    public ByteBuffer bytes() {
        return requireNonNull(pinned, "Device memory cannot be read from the host.");
    }

    CUdeviceptr pointer() {
        return pointer;
    }

    boolean isPinned() {
        return pinned != null;
    }

    /** JCuda shows an address only to a subclass. */
    private static final class Opened extends Pointer {
        Opened(Pointer pointer) {
            super(pointer);
        }

        long address() {
            return getNativePointer();
        }
    }
}
