package dev.tensormark.serve.graph;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import onnx.Onnx.TensorShapeProto;
import onnx.Onnx.TypeProto;
import onnx.Onnx.ValueInfoProto;

/** What an ONNX graph says about its inputs and outputs. */
final class OnnxPorts {
    /** Operators whose output holds only values of their first input. */
    private static final Set<String> PASS_VALUES_ON = Set.of(
            "Cast",
            "Identity",
            "Reshape",
            "Flatten",
            "Squeeze",
            "Unsqueeze",
            "Transpose",
            "Slice",
            "Expand",
            "Split",
            "Gather");

    private static final int OPTIONAL_TYPE = 9;

    private OnnxPorts() {}

    /** Those that must be given. Older exporters list the weights as inputs too. */
    static List<Port> inputs(GraphProto graph) {
        Set<String> weights =
                graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
        return graph.getInputList().stream()
                .filter(input -> !weights.contains(input.getName()) && !isOptional(input.getType()))
                .map(OnnxPorts::port)
                .toList();
    }

    static Port port(ValueInfoProto value) {
        if (!value.getType().hasTensorType()) {
            return new Port(value.getName(), null, isOptional(value.getType()) ? Port.OPTIONAL : "not a tensor", null);
        }
        TypeProto.Tensor tensor = value.getType().getTensorType();
        ElementType type = ElementType.find(known -> known.onnx.getNumber() == tensor.getElemType());
        Object typeName = type != null
                ? type
                : requireNonNullElse(DataType.forNumber(tensor.getElemType()), "type " + tensor.getElemType());
        List<Port.Axis> axes = IntStream.range(0, tensor.getShape().getDimCount())
                .mapToObj(index -> axis(tensor.getShape(), index))
                .toList();
        return new Port(value.getName(), type, Values.fold(typeName.toString()), tensor.hasShape() ? axes : null);
    }

    /** Follows each input to the embedding tables that it indexes. Nodes come in the order of their use. */
    static Map<String, Long> tableRows(GraphProto graph) {
        Map<String, List<Long>> tables = new HashMap<>();
        graph.getInitializerList().forEach(table -> tables.put(table.getName(), table.getDimsList()));
        Map<String, String> origins = new HashMap<>();
        inputs(graph).forEach(input -> origins.put(input.name(), input.name()));
        Map<String, Long> rows = new HashMap<>();
        for (NodeProto node : graph.getNodeList()) {
            String operator = node.getOpType();
            String first = node.getInputCount() == 0 ? "" : node.getInput(0);
            List<Long> table = operator.equals("Constant")
                    ? attribute(node, "value").getT().getDimsList()
                    : tables.get(first);
            String origin = origins.get(first);
            if (table != null
                    && Set.of("Constant", "Identity", "Cast", "DequantizeLinear")
                            .contains(operator)) {
                node.getOutputList().forEach(output -> tables.put(output, table));
            } else if (origin != null && PASS_VALUES_ON.contains(operator)) {
                node.getOutputList().forEach(output -> origins.put(output, origin));
            } else if (table != null && !table.isEmpty() && operator.equals("Gather") && node.getInputCount() == 2) {
                String indices = origins.get(node.getInput(1));
                if (indices != null) {
                    rows.merge(
                            indices,
                            table.get(Math.floorMod(attribute(node, "axis").getI(), table.size())),
                            Math::min);
                }
            }
        }
        return rows;
    }

    private static Port.Axis axis(TensorShapeProto shape, int index) {
        TensorShapeProto.Dimension axis = shape.getDim(index);
        if (axis.getValueCase() == TensorShapeProto.Dimension.ValueCase.DIM_VALUE && axis.getDimValue() == 0) {
            return index == 0 && shape.getDimCount() > 1 ? Port.Axis.ZERO_FOR_FREE : Port.Axis.EMPTY;
        }
        return new Port.Axis(axis.getDimValue(), axis.getDimParam());
    }

    /** By the field's number, since these classes may be older than the optional type. */
    private static boolean isOptional(TypeProto type) {
        return type.getUnknownFields().hasField(OPTIONAL_TYPE)
                || type.getAllFields().keySet().stream().anyMatch(field -> field.getNumber() == OPTIONAL_TYPE);
    }

    /** One with no name and no value if the node lacks it. */
    static AttributeProto attribute(NodeProto node, String name) {
        return node.getAttributeList().stream()
                .filter(attribute -> attribute.getName().equals(name))
                .findFirst()
                .orElse(AttributeProto.getDefaultInstance());
    }
}
