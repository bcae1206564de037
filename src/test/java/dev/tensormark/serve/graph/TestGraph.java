package dev.tensormark.serve.graph;

import dev.tensormark.common.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import org.apache.commons.lang3.StringUtils;
import org.nd4j.shade.protobuf.ByteString;

/** A model with any number of outputs, written as lines such as {@code v i = TopK(x k) axis=1}. */
public final class TestGraph {
    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("test");

    /** The inputs are as {@link TestModels#port} reads them. */
    public TestGraph(String... inputs) {
        Stream.of(inputs).map(TestModels::port).forEach(port -> graph.addInput(OnnxGraph.declare(port.name(), port)));
    }

    public TestGraph floats(String name, double[] values, long... shape) {
        TensorProto.Builder tensor = constant(name, TensorProto.DataType.FLOAT, shape);
        DoubleStream.of(values).forEach(value -> tensor.addFloatData((float) value));
        return this;
    }

    public TestGraph row(String name, double... values) {
        return floats(name, values, values.length);
    }

    public TestGraph normal(String name, long seed, long... shape) {
        return floats(
                name,
                DoubleStream.generate(new Random(seed)::nextGaussian)
                        .limit(Shape.of(shape).elements())
                        .toArray(),
                shape);
    }

    public TestGraph longs(String name, long... values) {
        constant(name, TensorProto.DataType.INT64, values.length)
                .addAllInt64Data(LongStream.of(values).boxed().toList());
        return this;
    }

    public TestGraph strings(String name, String... values) {
        constant(name, TensorProto.DataType.STRING, values.length)
                .addAllStringData(
                        Stream.of(values).map(ByteString::copyFromUtf8).toList());
        return this;
    }

    private TensorProto.Builder constant(String name, TensorProto.DataType type, long... shape) {
        return graph.addInitializerBuilder()
                .setName(name)
                .setDataType(type.getNumber())
                .addAllDims(Shape.of(shape).sizes());
    }

    /** An attribute is a whole number, or several with commas. */
    public TestGraph nodes(String... lines) {
        for (String line : lines) {
            String[] parts = line.split(" = |[()]", -1);
            NodeProto.Builder node = graph.addNodeBuilder()
                    .setOpType(parts[1])
                    .setDomain(parts[1].equals("ZipMap") ? "ai.onnx.ml" : "")
                    .addAllOutput(List.of(StringUtils.split(parts[0])))
                    .addAllInput(List.of(StringUtils.split(parts[2])));
            for (String attribute : StringUtils.split(parts[3])) {
                List<Long> values = Stream.of(
                                StringUtils.substringAfter(attribute, '=').split(","))
                        .map(Long::valueOf)
                        .toList();
                AttributeProto.Builder built =
                        node.addAttributeBuilder().setName(StringUtils.substringBefore(attribute, '='));
                if (values.size() == 1) {
                    built.setType(AttributeProto.AttributeType.INT).setI(values.get(0));
                } else {
                    built.setType(AttributeProto.AttributeType.INTS).addAllInts(values);
                }
            }
        }
        return this;
    }

    /** An output is a port, or a bare name for one that is no tensor of numbers. */
    public Path write(Path file, String... outputs) throws IOException {
        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(8)
                .setGraph(graph)
                .setDocString(file.getFileName().toString());
        model.addOpsetImportBuilder().setVersion(17);
        model.addOpsetImportBuilder().setDomain("ai.onnx.ml").setVersion(3);
        for (String output : outputs) {
            if (output.contains(":")) {
                Port port = TestModels.port(output);
                model.getGraphBuilder().addOutput(OnnxGraph.declare(port.name(), port));
            } else {
                model.getGraphBuilder().addOutputBuilder().setName(output);
            }
        }
        return Files.write(file, model.build().toByteArray());
    }
}
