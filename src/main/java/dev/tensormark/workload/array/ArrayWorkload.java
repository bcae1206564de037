package dev.tensormark.workload.array;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.ArrayFacts;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.workload.Nd4jBackend;
import dev.tensormark.workload.cuda.Cuda;
import dev.tensormark.workload.cuda.CudaMemory;
import dev.tensormark.workload.cuda.CudaStream;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * One array case made ready and checked: either the stack, or the plain copy that is its limit. Array i holds
 * i x size, i x size + 1, and so on.
 */
public final class ArrayWorkload implements AutoCloseable {
    private final ArrayCase settings;
    private final Stacker stacker = new Stacker();
    private Supplier<Object> operation = () -> this;
    private @Nullable EventClock clock;
    private long calls;

    private record EventClock(CudaStream.Event start, CudaStream.Event end) {}

    private ArrayWorkload(Map<String, String> params) {
        settings = ArrayCase.parse(params);
        UnavailableException.throwIfAny(settings.obstacle());
    }

    /** Each call stacks the arrays, waits for the device if it has a part in that, and closes the result. */
    public static ArrayWorkload stacking(Map<String, String> params) {
        return new ArrayWorkload(params)
                .prepare(workload -> workload.settings.library() == ArrayCase.Library.ND4J
                        ? workload.nd4jStack()
                        : workload.ownStack());
    }

    /** Each call makes one copy of as many bytes between two blocks that exist already, on one thread. */
    public static ArrayWorkload copying(Map<String, String> params) {
        return new ArrayWorkload(params)
                .prepare(workload -> workload.settings.usesDevice() ? workload.deviceCopy() : workload.hostCopy());
    }

    public Object call() {
        calls++;
        return operation.get();
    }

    /** What the report should know of the case. */
    public Map<String, Object> facts() {
        return Facts.toMap(new ArrayFacts(settings.usesDevice() ? Cuda.deviceName() : null));
    }

    /** Starts a span of calls that {@link #endSpan} describes. */
    public void startSpan() {
        calls = 0;
        if (clock != null) {
            clock.start.record();
        }
    }

    /** What the device says of the calls since {@link #startSpan}. Empty for a case without one. */
    public Optional<DeviceUse> endSpan() {
        if (clock == null || calls == 0) {
            return Optional.empty();
        }
        clock.end.record();
        return Optional.of(new DeviceUse(clock.end.secondsSince(clock.start) / calls, stacker.peakDeviceMebibytes()));
    }

    /** The time for each call by CUDA events, and the peak of device memory in use. */
    public record DeviceUse(double secondsPerCall, double peakMebibytes) {}

    @Override
    public void close() {
        stacker.close();
    }

    private ArrayWorkload prepare(Function<ArrayWorkload, Supplier<Object>> checkedOperation) {
        try {
            operation = checkedOperation.apply(this);
            if (settings.usesDevice()) {
                CudaStream stream = stacker.device().stream();
                clock = new EventClock(stream.newEvent(), stream.newEvent());
            }
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Supplier<Object> ownStack() {
        List<FloatArray> sources = IntStream.range(0, settings.batch())
                .mapToObj(index -> placed(numbered(settings.shape(), index)))
                .toList();
        if (settings.dst() == ArrayCase.Place.CPU) {
            try (HostArray result = stacker.stackOnHost(sources)) {
                check(result.shape(), result.values());
            }
            return () -> {
                try (HostArray result = stacker.stackOnHost(sources)) {
                    return result;
                }
            };
        }
        try (DeviceArray result = stacker.stackOnDevice(sources);
                HostArray fetched = stacker.stackOnHost(List.of(result))) {
            check(result.shape(), fetched.values());
        }
        return () -> {
            try (DeviceArray result = stacker.stackOnDevice(sources)) {
                stacker.synchronize();
                return result;
            }
        };
    }

    private Supplier<Object> nd4jStack() {
        Nd4jBackend.start();
        INDArray[] sources = IntStream.range(0, settings.batch())
                .mapToObj(index -> {
                    try (HostArray array = numbered(settings.shape(), index)) {
                        return array.toNd4j().dup();
                    }
                })
                .toArray(INDArray[]::new);
        try (INDArray result = Nd4j.stack(0, sources)) {
            check(Shape.of(result.shape()), result.data().asNioFloat());
        }
        return () -> {
            try (INDArray result = Nd4j.stack(0, sources)) {
                return result;
            }
        };
    }

    private Supplier<Object> hostCopy() {
        HostArray source = numbered(settings.stacked(), 0);
        HostArray target = stacker.uninitialized(settings.stacked());
        Supplier<Object> copy = () -> {
            Memcpy.copy(source.block(), 0, target.block(), 0, source.bytes);
            return target;
        };
        requireNonNull(copy.get());
        check(target.shape(), target.values());
        return copy;
    }

    /** The host's end is pinned, which is the fastest that a transfer can be. */
    private Supplier<Object> deviceCopy() {
        DeviceCopy device = stacker.device();
        int bytes = Stacker.bytesOf(settings.stacked());
        CudaMemory pinned = device.staging(bytes);
        CudaMemory from =
                settings.src() == ArrayCase.Place.CPU ? pinned : device.pool().take(bytes);
        CudaMemory to =
                settings.dst() == ArrayCase.Place.CPU ? pinned : device.pool().take(bytes);
        BiConsumer<CudaMemory, CudaMemory> copy = (source, target) -> {
            if (source != target) {
                device.stream().copy(source, target, 0, bytes);
                device.stream().synchronize();
            }
        };
        FloatBuffer values = pinned.bytes().asFloatBuffer();
        number(values, 0);
        copy.accept(pinned, from);
        if (from != pinned) {
            // The check must not find what was put here before the copy.
            number(values, 1);
        }
        copy.accept(from, to);
        if (to != pinned) {
            number(values, 1);
        }
        copy.accept(to, pinned);
        check(settings.stacked(), values);
        return () -> {
            copy.accept(from, to);
            return to;
        };
    }

    private FloatArray placed(HostArray array) {
        if (settings.src() == ArrayCase.Place.CPU) {
            return array;
        }
        try (array) {
            return stacker.toDevice(array);
        }
    }

    private HostArray numbered(Shape shape, int index) {
        HostArray array = stacker.uninitialized(shape);
        number(array.values(), index);
        return array;
    }

    private static void number(FloatBuffer values, int index) {
        for (int i = 0; i < values.limit(); i++) {
            values.put(i, (float) (index * values.limit() + i));
        }
    }

    private void check(Shape shape, FloatBuffer values) {
        if (!shape.equals(settings.stacked())) {
            throw new WorkloadException("The result has shape " + shape + ", not " + settings.stacked() + ".");
        }
        for (int i = 0, length = (int) shape.elements(); i < length; i++) {
            if (values.get(i) != (float) i) {
                throw new WorkloadException("Value " + i + " of the result is " + values.get(i) + ".");
            }
        }
    }
}
