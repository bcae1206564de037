package dev.tensormark.model.check;

import dev.tensormark.common.Shape;
import dev.tensormark.model.sample.TensorFile;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The reference's outputs for each call of a check, by their index. They are kept in a temporary file, which it owns. */
final class Answers implements AutoCloseable {
    private final TensorFile file = new TensorFile();
    private final List<Map<Integer, StoredValue>> calls = new ArrayList<>();
    private final Map<Integer, Tensor> buffers = new HashMap<>();

    private record Stored(ElementType type, Shape shape, long start) {}

    private record StoredValue(List<Stored> tensors, List<String> texts) {
        /** Empty unless it is a plain tensor with any values. */
        Optional<Shape> shape() {
            return tensors.size() == 1 && texts.isEmpty()
                    ? Optional.of(tensors.get(0).shape).filter(shape -> shape.elements() > 0)
                    : Optional.empty();
        }
    }

    void add(Map<Integer, Value> outputs) {
        Map<Integer, StoredValue> stored = new TreeMap<>();
        outputs.forEach((index, value) -> stored.put(
                index,
                new StoredValue(
                        value.tensors().stream()
                                .map(tensor -> new Stored(tensor.type(), tensor.shape(), file.append(tensor.memory())))
                                .toList(),
                        // A classifier has the same keys in every call.
                        value.texts().stream().map(String::intern).toList())));
        calls.add(stored);
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    /** They hold until the next are asked for. There are none where no reference could be had. */
    Map<Integer, Value> of(int call) {
        Map<Integer, Value> outputs = new TreeMap<>();
        if (call < calls.size()) {
            calls.get(call).forEach((index, value) -> {
                List<Tensor> tensors = new ArrayList<>();
                for (Stored stored : value.tensors) {
                    Tensor earlier = tensors.isEmpty() ? buffers.get(index) : null;
                    Tensor buffer = earlier != null && earlier.shape().equals(stored.shape)
                            ? earlier
                            : Tensor.allocate(stored.type, stored.shape);
                    file.read(stored.start, buffer.memory());
                    tensors.add(buffer);
                    buffers.put(index, tensors.get(0));
                }
                outputs.put(index, new Value(tensors, value.texts));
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
        calls.stream()
                .limit(1)
                .forEach(first -> first.forEach((index, stored) -> stored.shape()
                        .filter(shape -> calls.stream()
                                .allMatch(call -> Optional.ofNullable(call.get(index))
                                        .flatMap(StoredValue::shape)
                                        .equals(Optional.of(shape))))
                        .ifPresent(shape -> shapes.put(index, shape))));
        return shapes;
    }

    @Override
    public void close() {
        file.close();
    }
}
