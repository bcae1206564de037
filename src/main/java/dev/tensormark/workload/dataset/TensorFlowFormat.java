package dev.tensormark.workload.dataset;

import java.util.Map;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TFloat64;
import org.tensorflow.types.TInt32;
import org.tensorflow.types.TInt64;

/** A batch's number columns as TensorFlow tensors. It needs the {@code tensors} Maven profile. */
public final class TensorFlowFormat {
    private TensorFlowFormat() {}

    /** Copies, which are closed with the batch. */
    public static Map<String, Tensor> of(Batch batch) {
        Shape shape = Shape.of(batch.rows());
        return Numbers.byName(
                batch,
                field -> batch.own(Numbers.<Tensor>convert(
                        batch,
                        field,
                        values -> TFloat32.tensorOf(shape, DataBuffers.of(values, true, false)),
                        values -> TFloat64.tensorOf(shape, DataBuffers.of(values, true, false)),
                        values -> TInt32.tensorOf(shape, DataBuffers.of(values, true, false)),
                        values -> TInt64.tensorOf(shape, DataBuffers.of(values, true, false)))));
    }

    static Number valueAt(Object tensor, int row) {
        return (Number) ((org.tensorflow.ndarray.NdArray<?>) tensor).getObject(row);
    }
}
