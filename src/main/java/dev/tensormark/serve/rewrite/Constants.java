package dev.tensormark.serve.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.engine.OnnxRuntimeEngine;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;

/** The values that a graph knows without any input: its weights, and what exporters compute from them, such as a transpose. */
final class Constants {
    /** Their results differ from call to call, or are quantized already. */
    private static final Pattern NOT_WEIGHTS = Pattern.compile("Random.*|Multinomial|Bernoulli|DequantizeLinear");

    private final ModelProto.Builder blank;
    private final Map<String, TensorProto> stored = new HashMap<>();
    private final Map<String, NodeProto> computed = new HashMap<>();

    /** Those outside any graph of this model, which are none. */
    Constants(ModelProto.Builder model) {
        blank = ModelProto.newBuilder()
                .setIrVersion(Math.max(4, model.getIrVersion()))
                .addAllOpsetImport(model.getOpsetImportList());
    }

    /** These, and those of a graph within their scope. */
    Constants with(GraphProto.Builder graph) {
        Constants inner = new Constants(blank);
        inner.stored.putAll(stored);
        inner.computed.putAll(computed);
        graph.getInitializerList().forEach(weights -> inner.stored.put(weights.getName(), weights));
        graph.getInputList().forEach(input -> inner.stored.remove(input.getName()));
        for (NodeProto node : graph.getNodeList()) {
            if (node.getInputList().stream().allMatch(input -> input.isEmpty() || inner.has(input))
                    && node.getAttributeList().stream().noneMatch(AttributeProto::hasG)
                    && !NOT_WEIGHTS.matcher(node.getOpType()).matches()) {
                node.getOutputList().stream()
                        .filter(output -> !output.isEmpty())
                        .forEach(output -> inner.computed.putIfAbsent(output, node));
            }
        }
        return inner;
    }

    boolean has(String name) {
        return stored.containsKey(name) || computed.containsKey(name);
    }

    /** The name of the largest stored value that a constant is made from. */
    String mainSourceOf(String name) {
        GraphProto.Builder graph = GraphProto.newBuilder();
        collect(name, graph, new HashSet<>());
        return Stream.concat(
                        graph.getInitializerList().stream()
                                .map(weights -> Map.entry(weights.getName(), weights.getSerializedSize())),
                        graph.getNodeList().stream()
                                .filter(node -> node.getOpType().equals("Constant"))
                                .map(node -> Map.entry(node.getOutput(0), node.getSerializedSize())))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(name);
    }

    /** Nothing unless it is a constant of finite f32 values with two axes or more. */
    Optional<Tensor> floats(String name) {
        TensorProto weights = stored.get(name);
        if (!has(name) || (weights != null && weights.getDataType() != DataType.FLOAT_VALUE)) {
            return Optional.empty();
        }
        Optional<Tensor> value = weights == null || weights.getRawData().isEmpty()
                ? OnnxRuntimeEngine.evaluate(modelOf(name))
                : Optional.of(new Tensor(
                        ElementType.FLOAT32,
                        new Shape(weights.getDimsList()),
                        weights.getRawData().asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN)));
        return value.filter(tensor -> tensor.shape().sizes().size() >= 2
                && tensor.size() == tensor.shape().elements()
                && IntStream.range(0, tensor.size()).allMatch(i -> Double.isFinite(tensor.get(i))));
    }

    private byte[] modelOf(String name) {
        GraphProto.Builder graph = GraphProto.newBuilder().setName("constant");
        collect(name, graph, new HashSet<>());
        graph.addNodeBuilder().setOpType("Identity").addInput(name).addOutput(name + "/value");
        graph.addOutputBuilder().setName(name + "/value");
        return blank.clone().setGraph(graph).build().toByteArray();
    }

    private void collect(String name, GraphProto.Builder graph, Set<String> seen) {
        NodeProto node = computed.get(name);
        if (name.isEmpty() || !seen.add(name)) {
            return;
        }
        if (node == null) {
            graph.addInitializer(requireNonNull(stored.get(name)));
        } else {
            seen.addAll(node.getOutputList());
            node.getInputList().forEach(input -> collect(input, graph, seen));
            graph.addNode(node);
        }
    }
}
