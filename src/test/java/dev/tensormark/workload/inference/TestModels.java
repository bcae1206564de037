package dev.tensormark.workload.inference;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;

/** Small models and the parameters to run them with. */
final class TestModels {
    private TestModels() {}

    /** A model that multiplies each row by one square matrix. A batch of 0 is a free axis. */
    static ModelProto matMul(int batch, String batchName, int width) {
        OnnxGraph graph = new OnnxGraph();
        float[] weights = new InitialWeights(1).xavierUniform(width, width);
        graph.node("MatMul", Map.of(), "x", graph.floats("w", weights, width, width));
        List<ModelInput.Axis> axes = List.of(new ModelInput.Axis(batch, batchName), new ModelInput.Axis(width, ""));
        return graph.toModel("test", new ModelInput("x", axes), "y");
    }

    static Path write(Path folder, ModelProto model) throws IOException {
        return Files.write(folder.resolve("a model.onnx"), model.toByteArray());
    }

    /** The benchmark's defaults, with some replaced by {@code NAME=VALUE}. */
    static Map<String, String> params(String... changes) {
        Map<String, String> params = new HashMap<>(Map.of(
                "engine",
                "onnxruntime",
                "device",
                "cpu",
                "batch",
                "14",
                "shape",
                "63x257",
                "threads",
                "auto",
                "precision",
                "f32",
                "shapes",
                "static",
                "model",
                "metricgan"));
        Stream.of(changes).map(change -> change.split("=", 2)).forEach(pair -> params.put(pair[0], pair[1]));
        return params;
    }
}
