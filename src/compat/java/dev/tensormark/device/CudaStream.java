package dev.tensormark.device;

import java.util.List;
import java.util.Optional;

/**
 * One stream on the CUDA device.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class CudaStream implements AutoCloseable {
    private final dev.tensormark.workload.cuda.CudaStream moved = new dev.tensormark.workload.cuda.CudaStream();

    public CudaStream() {}

    public Optional<CudaMemory> allocate(int bytes) {
        return moved.allocate(bytes).map(CudaMemory::new);
    }

    public Optional<CudaMemory> allocatePinned(int bytes) {
        return moved.allocatePinned(bytes).map(CudaMemory::new);
    }

    public void free(CudaMemory memory) {
        moved.free(memory.moved);
    }

    public void copy(CudaMemory from, CudaMemory to, int offsetInTo, int bytes) {
        moved.copy(from.moved, to.moved, offsetInTo, bytes);
    }

    public void synchronize() {
        moved.synchronize();
    }

    public Event newEvent() {
        return new Event(moved.newEvent());
    }

    public Kernel load(String ptx, String name) {
        return new Kernel(moved.load(ptx, name));
    }

    @Override
    public void close() {
        moved.close();
    }

    /** A point in the stream's queue. */
    @SuppressWarnings("ClassCanBeStatic") // It was released as an inner class.
    public final class Event {
        private final dev.tensormark.workload.cuda.CudaStream.Event event;

        private Event(dev.tensormark.workload.cuda.CudaStream.Event event) {
            this.event = event;
        }

        public void record() {
            event.record();
        }

        public void await() {
            event.await();
        }

        public double secondsSince(Event start) {
            return event.secondsSince(start.event);
        }
    }

    /** A kernel whose arguments are pointers and then 32-bit numbers. */
    @SuppressWarnings("ClassCanBeStatic") // It was released as an inner class.
    public final class Kernel {
        private final dev.tensormark.workload.cuda.CudaStream.Kernel kernel;

        private Kernel(dev.tensormark.workload.cuda.CudaStream.Kernel kernel) {
            this.kernel = kernel;
        }

        public void launch(int elements, List<CudaMemory> pointers, int... numbers) {
            kernel.launch(
                    elements, pointers.stream().map(memory -> memory.moved).toList(), numbers);
        }
    }
}
