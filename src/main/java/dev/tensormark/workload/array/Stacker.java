package dev.tensormark.workload.array;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Makes arrays and stacks them. Every result has memory of its own until the caller closes it. The CUDA device is opened
 * on first use. A stacker and its arrays serve one thread at a time.
 */
public final class Stacker implements AutoCloseable {
    private static final long DEFAULT_IDLE_LIMIT = 2L << 30;

    private final long idleLimit;
    private final Pool<ByteBuffer> hostPool;
    private final HostCopy hostCopy = new HostCopy();
    private @Nullable DeviceCopy device;
    private boolean closed;

    /** Keeps up to 2 GiB of closed arrays' memory for reuse, on the host and on the device each. */
    public Stacker() {
        this(DEFAULT_IDLE_LIMIT);
    }

    public Stacker(long idleLimitBytes) {
        idleLimit = idleLimitBytes;
        hostPool = new Pool<>(new HostMemory(), idleLimit);
    }

    /** A new host array with a copy of the values. */
    public HostArray hostArray(Shape shape, float... values) {
        if (shape.elements() != values.length || values.length == 0) {
            throw new BadInputException("Shape " + shape + " does not fit " + values.length
                    + " values. An array has at least one, and as many as the product of its sizes.");
        }
        HostArray array = uninitialized(shape);
        array.values().put(values);
        return array;
    }

    /** A copy on the device, with the same shape. It is queued, as in {@link #stackOnDevice}. */
    public DeviceArray toDevice(HostArray array) {
        return device().stack(List.of(array), array.sizes, array.bytes);
    }

    /**
     * A new host array with the given ones along a new first axis. They are all on the host or all on the device.
     *
     * @throws BadInputException if there are none, they differ in shape or place, or the result would pass 2 GiB
     * @throws UnavailableException if the memory runs out
     */
    public HostArray stackOnHost(List<? extends FloatArray> arrays) {
        List<? extends FloatArray> sources = checked(arrays);
        HostArray result = new HostArray(stackedSizes(sources), stackedBytes(sources), hostPool);
        try {
            if (sources.get(0) instanceof HostArray) {
                hostCopy.gather(sources, result.block());
            } else {
                device().download(sources, result);
            }
            return result;
        } catch (RuntimeException e) {
            result.close();
            throw e;
        }
    }

    /**
     * As {@link #stackOnHost}, but on the device. The copy is queued behind this stacker's earlier work, and the sources
     * may be changed or closed at once.
     *
     * @throws UnavailableException if there is no device, or its memory runs out
     */
    public DeviceArray stackOnDevice(List<? extends FloatArray> arrays) {
        List<? extends FloatArray> sources = checked(arrays);
        int bytes = stackedBytes(sources);
        return device().stack(sources, stackedSizes(sources), bytes);
    }

    /** Waits for the work queued on the device. */
    public void synchronize() {
        if (device != null) {
            device.stream().synchronize();
        }
    }

    /** The most device memory that arrays have held at once, not counting what was only kept for reuse. */
    public double peakDeviceMebibytes() {
        return device == null ? 0 : device.pool().peakUsedBytes() / (double) (1 << 20);
    }

    /** Releases the device with every array on it. Host arrays that are open stay readable. */
    @Override
    public void close() {
        closed = true;
        hostPool.close();
        if (device != null) {
            device.close();
        }
    }

    HostArray uninitialized(Shape shape) {
        checkOpen();
        return new HostArray(shape.toArray(), bytesOf(shape), hostPool);
    }

    DeviceCopy device() {
        checkOpen();
        if (device == null) {
            device = new DeviceCopy(idleLimit);
        }
        return device;
    }

    static int bytesOf(Shape shape) {
        if (shape.elements() > Pool.MAX_BYTES / Float.BYTES) {
            throw new BadInputException(
                    "An array of shape " + shape + " would pass the limit of 2 GiB. Use a smaller shape or batch.");
        }
        return (int) shape.elements() * Float.BYTES;
    }

    private List<? extends FloatArray> checked(List<? extends FloatArray> arrays) {
        checkOpen();
        if (arrays.isEmpty()) {
            throw new BadInputException("There is nothing to stack. Give at least one array.");
        }
        List<? extends FloatArray> sources = arrays instanceof RandomAccess ? arrays : List.copyOf(arrays);
        FloatArray first = sources.get(0);
        for (int i = 0; i < sources.size(); i++) {
            FloatArray array = sources.get(i);
            array.checkOpen();
            if (!Arrays.equals(array.sizes, first.sizes)) {
                throw new BadInputException("Array " + i + " has shape " + array.shape() + " and array 0 has "
                        + first.shape() + ". Stacked arrays must have one shape.");
            }
            if (array.getClass() != first.getClass()) {
                throw new BadInputException(
                        "Arrays 0 and " + i + " are in different places. Move all to the host or all to the device.");
            }
        }
        return sources;
    }

    private static int stackedBytes(List<? extends FloatArray> sources) {
        long bytes = (long) sources.get(0).bytes * sources.size();
        return bytes <= Pool.MAX_BYTES
                ? (int) bytes
                : bytesOf(sources.get(0).shape().batched(sources.size()));
    }

    private static long[] stackedSizes(List<? extends FloatArray> sources) {
        long[] each = sources.get(0).sizes;
        long[] sizes = new long[each.length + 1];
        sizes[0] = sources.size();
        System.arraycopy(each, 0, sizes, 1, each.length);
        return sizes;
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("This Stacker is closed. Close it only after its arrays' last use.");
        }
    }
}
