package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import dev.tensormark.common.Values;
import dev.tensormark.workload.Nd4jBackend;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.ndarray.INDArray;
import tech.tablesaw.api.Table;

/** The forms in which the no-op case hands a batch to its function. As in the script, tensors get only the numbers. */
enum Format {
    ARROW,
    ND4J,
    TABLE,
    PYTORCH,
    TENSORFLOW;

    boolean takesText() {
        return this == ND4J || this == TABLE;
    }

    Object convert(Batch batch, String text, String number) {
        return switch (this) {
            case ARROW -> batch;
            case ND4J -> Nd4jFormat.of(batch.select(text, number));
            case TABLE -> TableFormat.of(batch.select(text, number));
            case PYTORCH -> PyTorchFormat.of(batch.select(number));
            case TENSORFLOW -> TensorFlowFormat.of(batch.select(number));
        };
    }

    /** One value of what {@link #convert} gave, read the library's own way. */
    @Nullable
    Object valueAt(Object converted, String column, int row) {
        Object values = converted instanceof Map<?, ?> byName ? requireNonNull(byName.get(column)) : converted;
        return switch (this) {
            case ARROW -> Cells.decode(((Batch) values).column(column), ((Batch) values).dictionaries())[row];
            case ND4J ->
                ((INDArray) values).isS() ? ((INDArray) values).getString(row) : ((INDArray) values).getDouble(row);
            case TABLE -> ((Table) values).column(column).get(row);
            case PYTORCH -> ((NDArray) values).toArray()[row];
            case TENSORFLOW -> TensorFlowFormat.valueAt(values, row);
        };
    }

    /** Why it cannot be used here, or null. */
    @Nullable
    String obstacle() {
        return switch (this) {
            case ARROW, TABLE -> null;
            case ND4J -> Nd4jBackend.obstacle();
            case PYTORCH -> needs("native/lib/pytorch.properties", "PyTorch");
            case TENSORFLOW ->
                needs(
                        "org/tensorflow/internal/c_api/" + org.bytedeco.javacpp.Loader.Detector.getPlatform() + "/"
                                + System.mapLibraryName("jnitensorflow"),
                        "TensorFlow");
        };
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }

    private static @Nullable String needs(String resource, String library) {
        return Format.class.getClassLoader().getResource(resource) != null
                ? null
                : library + " is not in this jar. Build it with -Ptensors, which adds 270 MB.";
    }
}
