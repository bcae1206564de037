package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import dev.tensormark.workload.inference.model.TensorFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The reference's outputs for each call of a check, by their index. They are kept in a temporary file, which it owns. */
final class Answers implements AutoCloseable {
    private final TensorFile file = new TensorFile();
    private final List<Map<Integer, Stored>> calls = new ArrayList<>();
    private final Map<Integer, Tensor> buffers = new HashMap<>();

    private record Stored(ElementType type, Shape shape, long start) {}

    void add(Map<Integer, Tensor> outputs) {
        Map<Integer, Stored> stored = new TreeMap<>();
        outputs.forEach((index, values) ->
                stored.put(index, new Stored(values.type(), values.shape(), file.append(values.memory()))));
        calls.add(stored);
    }

    /** They hold until the next are asked for. There are none where no reference could be had. */
    Map<Integer, Tensor> of(int call) {
        Map<Integer, Tensor> outputs = new TreeMap<>();
        if (call < calls.size()) {
            calls.get(call).forEach((index, stored) -> {
                Tensor buffer = buffers.compute(
                        index,
                        (same, earlier) -> earlier != null && earlier.shape().equals(stored.shape)
                                ? earlier
                                : Tensor.allocate(stored.type, stored.shape));
                file.read(stored.start, buffer.memory());
                outputs.put(index, buffer);
            });
        }
        if (call + 1 >= calls.size()) {
            // They would count as the model's memory.
            buffers.clear();
        }
        return outputs;
    }

    /** The shape of each output that has the same one, and not an empty one, in every call. */
    Map<Integer, Shape> fixedShapes() {
        Map<Integer, Shape> shapes = new TreeMap<>();
        calls.stream().limit(1).forEach(first -> first.forEach((index, stored) -> shapes.put(index, stored.shape)));
        shapes.entrySet()
                .removeIf(output -> output.getValue().elements() == 0
                        || calls.stream()
                                .anyMatch(call -> !requireNonNull(call.get(output.getKey()))
                                        .shape
                                        .equals(output.getValue())));
        return shapes;
    }

    @Override
    public void close() {
        file.close();
    }
}
