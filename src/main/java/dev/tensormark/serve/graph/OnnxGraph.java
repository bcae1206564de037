package dev.tensormark.serve.graph;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.AttributeProto.AttributeType;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.OperatorSetIdProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import onnx.Onnx.TensorShapeProto;
import onnx.Onnx.TypeProto;
import onnx.Onnx.ValueInfoProto;
import org.nd4j.shade.protobuf.ByteString;

/** Builds an ONNX graph. Each method that adds a value returns the value's name. */
public final class OnnxGraph {
    private static final int IR_VERSION = 8;
    private static final int OPSET = 17;

    private final GraphProto.Builder graph = GraphProto.newBuilder();

    public String node(String operator, Map<String, Object> attributes, String... inputs) {
        String name = operator + "_" + graph.getNodeCount();
        NodeProto.Builder node = NodeProto.newBuilder()
                .setName(name)
                .setOpType(operator)
                .addAllInput(List.of(inputs))
                .addOutput(name);
        // Sorted, because Map.of changes its order from one JVM to the next.
        new TreeMap<>(attributes).forEach((key, value) -> node.addAttribute(attribute(key, value)));
        graph.addNode(node);
        return name;
    }

    public String floats(String name, float[] values, long... shape) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        graph.addInitializer(tensor(name, DataType.FLOAT, shape).setRawData(ByteString.copyFrom(bytes)));
        return name;
    }

    /** The smallest model that gives a GPU work. Its input {@code x} is one pixel. */
    public static byte[] oneSum() {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Add", Map.of(), "x", graph.floats("w", new float[] {2}, 1, 1, 1, 1));
        Port.Axis unit = new Port.Axis(1, "");
        return graph.toModel("probe", Port.of("x", ElementType.FLOAT32, unit, unit, unit, unit), "y")
                .toByteArray();
    }

    /** A model that holds nothing but the names of these outputs. */
    public static byte[] outputsAlone(List<Port> outputs) {
        GraphProto.Builder graph = GraphProto.newBuilder();
        outputs.forEach(output -> graph.addOutputBuilder().setName(output.name()));
        return ModelProto.newBuilder().setGraph(graph).build().toByteArray();
    }

    String longs(String name, long... values) {
        graph.addInitializer(tensor(name, DataType.INT64, values.length)
                .addAllInt64Data(LongStream.of(values).boxed().toList()));
        return name;
    }

    /** A model whose output is the last node's value and has the shape of its input. */
    ModelProto toModel(String description, Port input, String outputName) {
        graph.getNodeBuilder(graph.getNodeCount() - 1).setOutput(0, outputName);
        graph.setName(outputName).addInput(declare(input.name(), input)).addOutput(declare(outputName, input));
        return ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .setProducerName("tensormark")
                .setDocString(description)
                .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(OPSET))
                .setGraph(graph)
                .build();
    }

    private static TensorProto.Builder tensor(String name, DataType type, long... shape) {
        return TensorProto.newBuilder()
                .setName(name)
                .setDataType(type.getNumber())
                .addAllDims(Shape.of(shape).sizes());
    }

    static ValueInfoProto declare(String name, Port like) {
        TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
        for (Port.Axis axis : requireNonNull(like.axes())) {
            TensorShapeProto.Dimension.Builder dimension = shape.addDimBuilder();
            if (!axis.isFree()) {
                dimension.setDimValue(axis.size());
            } else if (!axis.name().isEmpty()) {
                dimension.setDimParam(axis.name());
            }
        }
        TypeProto.Tensor.Builder type = TypeProto.Tensor.newBuilder()
                .setElemType(requireNonNull(like.type()).onnx.getNumber())
                .setShape(shape);
        return ValueInfoProto.newBuilder()
                .setName(name)
                .setType(TypeProto.newBuilder().setTensorType(type))
                .build();
    }

    private static AttributeProto.Builder attribute(String name, Object value) {
        AttributeProto.Builder attribute = AttributeProto.newBuilder().setName(name);
        if (value instanceof Integer number) {
            return attribute.setType(AttributeType.INT).setI(number);
        }
        if (value instanceof Float number) {
            return attribute.setType(AttributeType.FLOAT).setF(number);
        }
        if (value instanceof List<?> numbers) {
            numbers.forEach(number -> attribute.addInts((Integer) number));
            return attribute.setType(AttributeType.INTS);
        }
        return attribute.setType(AttributeType.STRING).setS(ByteString.copyFromUtf8((String) value));
    }
}
