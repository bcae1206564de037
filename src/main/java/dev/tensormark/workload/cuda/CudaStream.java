package dev.tensormark.workload.cuda;

import static dev.tensormark.workload.cuda.Cuda.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.WorkloadException;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/**
 * One stream on the CUDA device. Copies and kernels are queued, and run in order. It owns its events and kernels, but
 * not the memory that it allocates. One thread at a time may use it.
 */
public final class CudaStream implements AutoCloseable {
    private static final int THREADS_IN_A_BLOCK = 256;
    private static final int MAX_BLOCKS = 65_535;

    private final CUcontext context = new CUcontext();
    private final CUstream stream = new CUstream();
    private final Deque<Runnable> releases = new ArrayDeque<>();

    /** @throws UnavailableException with the reason, if there is no device to use */
    public CudaStream() {
        CUdevice device = Cuda.device();
        check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "cuDevicePrimaryCtxRetain");
        releases.push(() -> check(JCudaDriver.cuDevicePrimaryCtxRelease(device), "cuDevicePrimaryCtxRelease"));
        try {
            enter();
            check(JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING), "cuStreamCreate");
        } catch (WorkloadException e) {
            releases.pop().run();
            throw e;
        }
        releases.push(() -> check(JCudaDriver.cuStreamDestroy(stream), "cuStreamDestroy"));
    }

    /** Device memory, or nothing if the device has too little left. */
    public Optional<CudaMemory> allocate(int bytes) {
        enter();
        CUdeviceptr pointer = new CUdeviceptr();
        return fits(JCudaDriver.cuMemAlloc(pointer, bytes), "cuMemAlloc")
                ? Optional.of(new CudaMemory(pointer, null))
                : Optional.empty();
    }

    /** Page-locked host memory, or nothing if the system will lock no more. */
    public Optional<CudaMemory> allocatePinned(int bytes) {
        enter();
        CUdeviceptr pointer = new CUdeviceptr();
        return fits(JCudaDriver.cuMemAllocHost(pointer, bytes), "cuMemAllocHost")
                ? Optional.of(
                        new CudaMemory(pointer, pointer.getByteBuffer(0, bytes).order(ByteOrder.nativeOrder())))
                : Optional.empty();
    }

    /** Waits for the queued work, which may still use the memory, and frees it. */
    public void free(CudaMemory memory) {
        synchronize();
        if (memory.isPinned()) {
            check(JCudaDriver.cuMemFreeHost(memory.pointer()), "cuMemFreeHost");
        } else {
            check(JCudaDriver.cuMemFree(memory.pointer()), "cuMemFree");
        }
    }

    /** Queues a copy from the start of one block into another. At most one of them is pinned. */
    public void copy(CudaMemory from, CudaMemory to, int offsetInTo, int bytes) {
        enter();
        CUdeviceptr target = to.pointer().withByteOffset(offsetInTo);
        if (from.isPinned()) {
            check(JCudaDriver.cuMemcpyHtoDAsync(target, from.pointer(), bytes, stream), "cuMemcpyHtoDAsync");
        } else if (to.isPinned()) {
            check(JCudaDriver.cuMemcpyDtoHAsync(target, from.pointer(), bytes, stream), "cuMemcpyDtoHAsync");
        } else {
            check(JCudaDriver.cuMemcpyDtoDAsync(target, from.pointer(), bytes, stream), "cuMemcpyDtoDAsync");
        }
    }

    public void synchronize() {
        enter();
        check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
    }

    public Event newEvent() {
        enter();
        CUevent event = new CUevent();
        check(JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DEFAULT), "cuEventCreate");
        releases.push(() -> check(JCudaDriver.cuEventDestroy(event), "cuEventDestroy"));
        return new Event(event);
    }

    /** Has the driver compile PTX for this device. */
    public Kernel load(String ptx, String name) {
        enter();
        CUmodule module = new CUmodule();
        check(JCudaDriver.cuModuleLoadData(module, (ptx + "\0").getBytes(UTF_8)), "cuModuleLoadData");
        releases.push(() -> check(JCudaDriver.cuModuleUnload(module), "cuModuleUnload"));
        CUfunction function = new CUfunction();
        check(JCudaDriver.cuModuleGetFunction(function, module, name), "cuModuleGetFunction");
        return new Kernel(function);
    }

    @Override
    public void close() {
        if (!releases.isEmpty()) {
            try {
                synchronize();
            } finally {
                while (!releases.isEmpty()) {
                    releases.pop().run();
                }
            }
        }
    }

    /** A context is current for one thread, and JMH sets a fixture up and tears it down on any. */
    private void enter() {
        if (releases.isEmpty()) {
            throw new IllegalStateException("The CUDA stream is closed.");
        }
        check(JCudaDriver.cuCtxSetCurrent(context), "cuCtxSetCurrent");
    }

    private static boolean fits(int status, String call) {
        if (status == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            return false;
        }
        check(status, call);
        return true;
    }

    /** A point in the stream's queue. */
    public final class Event {
        private final CUevent event;

        private Event(CUevent event) {
            this.event = event;
        }

        /** Moves it to the present end of the queue. */
        public void record() {
            enter();
            check(JCudaDriver.cuEventRecord(event, stream), "cuEventRecord");
        }

        /** Waits until the stream has passed it. Returns at once if it was never recorded. */
        public void await() {
            enter();
            check(JCudaDriver.cuEventSynchronize(event), "cuEventSynchronize");
        }

        /** By the device's clock. */
        public double secondsSince(Event start) {
            await();
            float[] millis = new float[1];
            check(JCudaDriver.cuEventElapsedTime(millis, start.event, event), "cuEventElapsedTime");
            return millis[0] / 1e3;
        }
    }

    /** A kernel with a grid-stride loop, whose arguments are pointers and then 32-bit numbers. */
    public final class Kernel {
        private final CUfunction function;

        private Kernel(CUfunction function) {
            this.function = function;
        }

        public void launch(int elements, List<CudaMemory> pointers, int... numbers) {
            enter();
            Pointer[] arguments = Stream.concat(
                            pointers.stream().map(memory -> Pointer.to(memory.pointer())),
                            IntStream.of(numbers).mapToObj(number -> Pointer.to(new int[] {number})))
                    .toArray(Pointer[]::new);
            int blocks = Math.min(MAX_BLOCKS, (elements - 1) / THREADS_IN_A_BLOCK + 1);
            check(
                    JCudaDriver.cuLaunchKernel(
                            function, blocks, 1, 1, THREADS_IN_A_BLOCK, 1, 1, 0, stream, Pointer.to(arguments), null),
                    "cuLaunchKernel");
        }
    }
}
