package dev.tensormark.serve.engine;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxMap;
import ai.onnxruntime.OnnxSequence;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtException;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies ONNX Runtime's values out of its memory. */
final class OnnxRuntimeValues {
    private OnnxRuntimeValues() {}

    /** Null unless it is a tensor of a known type of number. */
    static @Nullable Tensor tensor(@Nullable OnnxValue value, OutputCopy copy) {
        if (!(value instanceof OnnxTensor tensor)) {
            return null;
        }
        ElementType type = ElementType.find(known -> known.onnxRuntime == tensor.getInfo().type);
        return type == null
                ? null
                : copy.of(
                        type,
                        Shape.of(tensor.getInfo().getShape()),
                        tensor.getInfo().getNumElements() == 0 ? ByteBuffer.allocate(0) : tensor.getByteBuffer());
    }

    /** Strings, a map or a sequence. Empty for any other value, and for one that holds a type that cannot be read. */
    static Optional<Value> other(@Nullable OnnxValue value) {
        try {
            if (value instanceof OnnxSequence sequence) {
                List<? extends OnnxValue> elements = sequence.getValue();
                try {
                    return join(elements);
                } finally {
                    elements.forEach(OnnxValue::close);
                }
            }
            return value == null ? Optional.empty() : join(List.of(value));
        } catch (OrtException unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<Value> join(List<? extends OnnxValue> elements) throws OrtException {
        List<Tensor> tensors = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        List<Map<?, ?>> maps = new ArrayList<>();
        for (OnnxValue element : elements) {
            Tensor numbers = tensor(element, new OutputCopy());
            if (numbers != null) {
                tensors.add(numbers);
            } else if (element instanceof OnnxMap map) {
                maps.add(new TreeMap<>(map.getValue()));
            } else if (element instanceof OnnxTensor strings && strings.getInfo().type == OnnxJavaType.STRING) {
                if (strings.getInfo().getNumElements() > 0) {
                    flatten(strings.getValue()).forEach(texts::add);
                }
            } else {
                return Optional.empty();
            }
        }
        return maps.isEmpty() ? Optional.of(new Value(tensors, texts)) : table(maps);
    }

    private static Stream<String> flatten(Object nested) {
        return nested instanceof Object[] array
                ? Stream.of(array).flatMap(OnnxRuntimeValues::flatten)
                : Stream.of(nested.toString());
    }

    /** A row for each map, and a column for each key. ZipMap gives every map the same keys, and numbers. */
    private static Optional<Value> table(List<Map<?, ?>> maps) {
        Set<?> keys = maps.get(0).keySet();
        List<?> cells = maps.stream().flatMap(map -> map.values().stream()).toList();
        if (!maps.stream().allMatch(map -> map.keySet().equals(keys))
                || !cells.stream().allMatch(Number.class::isInstance)) {
            return Optional.empty();
        }
        Tensor table = Tensor.allocate(ElementType.FLOAT32, Shape.of(maps.size(), keys.size()));
        table.fill(cells.stream()
                .mapToDouble(cell -> ((Number) cell).doubleValue())
                .iterator()::nextDouble);
        return Optional.of(
                new Value(List.of(table), keys.stream().map(Object::toString).toList()));
    }
}
