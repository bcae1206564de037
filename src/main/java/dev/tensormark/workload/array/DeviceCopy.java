package dev.tensormark.workload.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.workload.cuda.CudaMemory;
import dev.tensormark.workload.cuda.CudaStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The copies that involve the device. It owns one stream, the device's pool and one pinned staging buffer. */
final class DeviceCopy implements AutoCloseable {
    /** CuPy's rule: for more arrays than this, each smaller than that, one kernel beats a copy for each. */
    private static final int MOST_SEPARATE_COPIES = 8;

    private static final int SEPARATE_COPY_FROM_BYTES = 2 << 20;

    private final HostCopy hostCopy = new HostCopy();
    private final CudaStream stream = new CudaStream();
    private final Pool<CudaMemory> pool;
    private CudaStream.@Nullable Event stagingRead;
    private CudaStream.@Nullable Kernel gatherKernel;
    private @Nullable CudaMemory staging;
    private final Set<CudaMemory> allocated = new HashSet<>();

    DeviceCopy(long idleLimit) {
        pool = new Pool<>(new DeviceMemory(), idleLimit);
    }

    CudaStream stream() {
        return stream;
    }

    Pool<CudaMemory> pool() {
        return pool;
    }

    /** Queues the copy of the sources, one after another, into a new array. */
    DeviceArray stack(List<? extends FloatArray> sources, long[] sizes, int bytes) {
        DeviceArray result = new DeviceArray(sizes, bytes, pool);
        try {
            if (sources.get(0) instanceof HostArray) {
                upload(result.block(pool), bytes, pinned -> hostCopy.gather(sources, pinned));
            } else {
                gather(sources, result.block(pool));
            }
            return result;
        } catch (RuntimeException e) {
            result.close();
            throw e;
        }
    }

    /** Gathers device arrays on the device, and brings them over in one transfer. */
    void download(List<? extends FloatArray> sources, HostArray result) {
        if (sources.size() > 1) {
            try (DeviceArray gathered = stack(sources, result.sizes, result.bytes)) {
                download(List.of(gathered), result);
            }
            return;
        }
        CudaMemory pinned = staging(result.bytes);
        stream.copy(block(sources.get(0)), pinned, 0, result.bytes);
        stream.synchronize();
        result.block().put(0, pinned.bytes(), 0, result.bytes);
    }

    /** Frees the memory of arrays that are still open too, since nothing can use them without the stream. */
    @Override
    public void close() {
        try (stream) {
            pool.close();
            List.copyOf(allocated).forEach(this::free);
        }
    }

    private void gather(List<? extends FloatArray> sources, CudaMemory target) {
        int each = sources.get(0).bytes;
        if (sources.size() <= MOST_SEPARATE_COPIES || each >= SEPARATE_COPY_FROM_BYTES) {
            for (int i = 0; i < sources.size(); i++) {
                stream.copy(block(sources.get(i)), target, i * each, each);
            }
            return;
        }
        int tableBytes = Math.multiplyExact(sources.size(), Long.BYTES);
        CudaMemory table = pool.take(tableBytes);
        try {
            upload(table, tableBytes, pinned -> {
                for (int i = 0; i < sources.size(); i++) {
                    pinned.putLong(i * Long.BYTES, block(sources.get(i)).address());
                }
            });
            int length = each / Float.BYTES;
            gatherKernel().launch(length * sources.size(), List.of(table, target), length, length * sources.size());
        } finally {
            // Safe while the kernel is queued: the block's next user is behind it in the same stream.
            pool.giveBack(table, tableBytes);
        }
    }

    private void upload(CudaMemory target, int bytes, Consumer<ByteBuffer> fill) {
        CudaMemory pinned = staging(bytes);
        fill.accept(pinned.bytes());
        stream.copy(pinned, target, 0, bytes);
        stagingRead().record();
    }

    /** The staging buffer, with room for so many bytes, once no transfer reads it any more. */
    CudaMemory staging(int bytes) {
        stagingRead().await();
        if (staging != null && staging.bytes().capacity() >= bytes) {
            return staging;
        }
        if (staging != null) {
            free(staging);
            staging = null;
        }
        staging = stream.allocatePinned(bytes)
                .orElseThrow(() -> new UnavailableException("Out of pinned host memory for a transfer of "
                        + FileUtils.byteCountToDisplaySize(bytes) + ". Use a smaller shape or batch."));
        allocated.add(staging);
        return staging;
    }

    private CudaStream.Event stagingRead() {
        if (stagingRead == null) {
            stagingRead = stream.newEvent();
        }
        return stagingRead;
    }

    private CudaStream.Kernel gatherKernel() {
        if (gatherKernel == null) {
            try {
                String ptx = IOUtils.toString(requireNonNull(DeviceCopy.class.getResource("gather.ptx")), UTF_8);
                gatherKernel = stream.load(ptx, "gather");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return gatherKernel;
    }

    private CudaMemory block(FloatArray array) {
        return ((DeviceArray) array).block(pool);
    }

    private void free(CudaMemory block) {
        if (allocated.contains(block)) {
            stream.free(block);
            allocated.remove(block);
        }
    }

    private final class DeviceMemory implements Pool.Memory<CudaMemory> {
        @Override
        public Optional<CudaMemory> allocate(int bytes) {
            Optional<CudaMemory> block = stream.allocate(bytes);
            block.ifPresent(allocated::add);
            return block;
        }

        @Override
        public void free(CudaMemory block) {
            DeviceCopy.this.free(block);
        }

        @Override
        public String advice() {
            return "The CUDA device has too little left. Use a smaller shape or batch.";
        }
    }
}
