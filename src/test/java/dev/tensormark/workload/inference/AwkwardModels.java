package dev.tensormark.workload.inference;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.TestModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;
import onnx.Onnx.StringStringEntryProto;
import onnx.Onnx.TensorProto;
import org.apache.commons.lang3.ArrayUtils;

/** Writes valid models that are easy to get wrong, and prints what each engine makes of them. It needs a JVM that can load OpenVINO. */
final class AwkwardModels {
    private AwkwardModels() {}

    public static void main(String[] args) throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Sigmoid", Map.of(), graph.node("Add", Map.of(), "x", graph.floats("far", new float[] {-18})));
        show("near zero", model(graph, "y:float32:n,64", "x:float32:n,64"), "auto");

        graph = new OnnxGraph();
        graph.node("Add", Map.of(), "x", graph.node("RandomNormalLike", Map.of(), "x"));
        show("random", model(graph, "y:float32:n,8", "x:float32:n,8"), "auto");

        graph = new OnnxGraph();
        graph.node("TopK", Map.of(), graph.node("Sign", Map.of(), "x"), "k");
        ModelProto.Builder tied = model(graph, "y:float32:1,100", "x:float32:1,500");
        tied.getGraphBuilder()
                .addInitializer(TensorProto.newBuilder()
                        .setName("k")
                        .setDataType(7)
                        .addDims(1)
                        .addInt64Data(100))
                .addOutput(
                        model(graph, "at:int64:1,100", "x:float32:1").getGraph().getOutput(0))
                .getNodeBuilder(1)
                .addOutput("at");
        show("tied", tied, "auto");

        ModelProto.Builder echo = tanh("x:float32:n,8");
        echo.getGraphBuilder().addOutput(echo.getGraph().getInput(0));
        show("echo", echo, "auto");

        graph = new OnnxGraph();
        graph.node("Concat", Map.of("axis", 1), "past", "x");
        show("first step", model(graph, "y:float32:1,all,4", "x:float32:1,1,4", "past:float32:1,old,4"), "old=0");

        ModelProto.Builder zero = tanh("x:float32:?,8");
        zero.getGraphBuilder()
                .getInputBuilder(0)
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .getShapeBuilder()
                .getDimBuilder(0)
                .setDimValue(0);
        show("zero", zero, "auto");

        show("unused", tanh("idle:float32:n,3", "x:float32:n,8"), "auto");

        ModelProto.Builder optional = tanh("x:float32:n,8", "maybe:float32:1");
        org.nd4j.shade.protobuf.ByteString tensor =
                optional.getGraph().getInput(1).getType().toByteString();
        // Field 9 of a type, around field 1 of an optional.
        byte[] head = {0x4a, (byte) (tensor.size() + 2), 0x0a, (byte) tensor.size()};
        optional.getGraphBuilder()
                .getInputBuilder(1)
                .setType(onnx.Onnx.TypeProto.parseFrom(ArrayUtils.addAll(head, tensor.toByteArray())));
        show("optional", optional, "auto");

        show("linked", behindLinks(), "auto");
    }

    /** As in the Hugging Face cache, where each file is a link to a blob in a folder of its own. */
    private static Path behindLinks() throws IOException {
        ModelProto.Builder model = TestModels.matMul(0, "n", 4).toBuilder();
        TensorProto.Builder weights = model.getGraphBuilder().getInitializerBuilder(0);
        Files.createSymbolicLink(
                Path.of("w.data"),
                Files.write(
                        Files.createDirectory(Path.of("a")).resolve("blob"),
                        weights.getRawData().toByteArray()));
        weights.clearRawData()
                .setDataLocation(TensorProto.DataLocation.EXTERNAL)
                .addExternalData(
                        StringStringEntryProto.newBuilder().setKey("location").setValue("w.data"));
        return Files.createSymbolicLink(
                Path.of("linked.onnx"),
                Files.write(
                        Files.createDirectory(Path.of("b")).resolve("blob"),
                        model.build().toByteArray()));
    }

    private static ModelProto.Builder tanh(String... inputs) {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Tanh", Map.of(), "x");
        return model(graph, "y:float32:?,8", inputs);
    }

    private static ModelProto.Builder model(OnnxGraph graph, String output, String... inputs) {
        return TestModels.model(graph, Stream.of(inputs).map(TestModels::port).toList(), TestModels.port(output))
                .toBuilder();
    }

    private static void show(String name, ModelProto.Builder model, String inputs) throws IOException {
        show(name, TestModels.write(Path.of(""), model.build()), inputs);
    }

    private static void show(String name, Path file, String inputs) {
        for (String engine : List.of("onnxruntime", "openvino")) {
            try (Inference inference =
                    Inference.prepare(Map.of("model", file.toString(), "engine", engine, "inputs", inputs))) {
                inference.load();
                InferenceFacts facts = InferenceFacts.of(inference.check());
                System.out.println(name + " on " + engine + ": " + facts.output() + " "
                        + Objects.toString(facts.outputNote(), ""));
            } catch (UnavailableException e) {
                System.out.println(name + " on " + engine + ": " + e.getMessage());
            }
        }
    }
}
