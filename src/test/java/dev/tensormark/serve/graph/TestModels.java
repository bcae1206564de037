package dev.tensormark.serve.graph;

import dev.tensormark.common.Values;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.engine.OnnxRuntimeEngine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;
import org.apache.commons.lang3.StringUtils;

/** Small models and the parameters to run them with. */
public final class TestModels {
    private TestModels() {}

    /** A model that multiplies each row by one square matrix. A batch of 0 is a free axis. */
    public static ModelProto matMul(int batch, String batchName, int width) {
        OnnxGraph graph = new OnnxGraph();
        float[] weights = new InitialWeights(1).xavierUniform(width, width);
        graph.node("MatMul", Map.of(), "x", graph.floats("w", weights, width, width));
        return graph.toModel(
                "test",
                Port.of("x", ElementType.FLOAT32, new Port.Axis(batch, batchName), new Port.Axis(width, "")),
                "y");
    }

    /** A graph of the given ports, whose last node gives the first output. */
    public static ModelProto model(OnnxGraph graph, List<Port> inputs, Port output) {
        ModelProto.Builder model = graph.toModel("test", inputs.get(0), output.name()).toBuilder();
        model.getGraphBuilder().clearInput().clearOutput().addOutput(OnnxGraph.declare(output.name(), output));
        inputs.forEach(input -> model.getGraphBuilder().addInput(OnnxGraph.declare(input.name(), input)));
        return model.build();
    }

    /** Reads {@code state:float32:2,?,n}. */
    public static Port port(String text) {
        String[] parts = text.strip().split(":", -1);
        return Port.of(
                parts[0],
                Values.choice("type", parts[1], ElementType.class),
                Stream.of(StringUtils.split(parts[2], ','))
                        .map(axis -> axis.matches("-?\\d+")
                                ? new Port.Axis(Long.parseLong(axis), "")
                                : new Port.Axis(0, axis.replace("?", "")))
                        .toArray(Port.Axis[]::new));
    }

    public static Path write(Path folder, ModelProto model) throws IOException {
        return Files.write(folder.resolve("a model.onnx"), model.toByteArray());
    }

    /** The benchmark's defaults, with some replaced by {@code NAME=VALUE}. */
    public static Map<String, String> params(String... changes) {
        Map<String, String> params = new HashMap<>(
                InferenceCase.parse(Map.of("batch", "14", "shape", "63x257")).toParams());
        Stream.of(changes).map(change -> change.split("=", 2)).forEach(pair -> params.put(pair[0], pair[1]));
        return params;
    }

    /** The first output of one plain call. */
    public static Tensor run(Path model, Tensor... inputs) {
        try (Engine.Session session = new OnnxRuntimeEngine()
                .openPlain(ModelFile.read(model), new Engine.Buffers(List.of(inputs), Map.of()), 1, true, List.of())) {
            session.run();
            return session.output(0);
        }
    }

    /** Writes values as NumPy would, in float64. */
    public static Path npy(Path file, String shape, double... values) throws IOException {
        return Files.write(
                file,
                npy(
                        "f8",
                        shape,
                        DoubleStream.of(values)
                                .mapToLong(Double::doubleToLongBits)
                                .toArray()));
    }

    public static byte[] npyOfLongs(String shape, long... values) {
        return npy("i8", shape, values);
    }

    private static byte[] npy(String type, String shape, long[] bits) {
        String header = "{'descr': '<" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }\n";
        ByteBuffer bytes =
                ByteBuffer.allocate(10 + header.length() + 8 * bits.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header).getBytes(StandardCharsets.ISO_8859_1))
                .asLongBuffer()
                .put(bits);
        return bytes.array();
    }

    /** {@code state_out = decay * state + x}, and {@code y} is twice that. */
    public static ModelProto accumulator(float decay) {
        OnnxGraph graph = new OnnxGraph();
        String sum = graph.node(
                "Add", Map.of(), graph.node("Mul", Map.of(), "state", graph.floats("decay", new float[] {decay})), "x");
        graph.node("Add", Map.of(), sum, sum);
        ModelProto.Builder model =
                model(graph, List.of(port("x:float32:n,2"), port("state:float32:n,2")), port("y:float32:n,2"))
                        .toBuilder();
        model.getGraphBuilder()
                .addOutput(OnnxGraph.declare("state_out", port("s:float32:n,2")))
                .addNodeBuilder()
                .setOpType("Identity")
                .addInput(sum)
                .addOutput("state_out");
        return model.build();
    }
}
