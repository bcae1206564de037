package dev.tensormark.serve.engine;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Memory for an output whose size changes from call to call. It only grows: a new direct buffer for each size would stay in memory
 * until the next garbage collection, which a service that allocates little may not have for a long time.
 */
final class OutputCopy {
    private @Nullable Tensor memory;
    private @Nullable Tensor latest;

    /** The copy holds until the next. It is the same object as the last one if the shape is the same. */
    Tensor of(ElementType type, Shape shape, ByteBuffer source) {
        if (latest == null || latest.type() != type || !latest.shape().equals(shape)) {
            if (memory == null || memory.type() != type || memory.size() < shape.elements()) {
                long doubled = memory == null ? 0 : Math.min(2L * memory.size(), Tensor.MAX_BYTES / type.bytes());
                memory = Tensor.allocate(type, Shape.of(Math.max(shape.elements(), doubled)));
            }
            latest = memory.view(0, shape);
        }
        latest.memory().put(0, source, 0, latest.memory().capacity());
        return latest;
    }
}
