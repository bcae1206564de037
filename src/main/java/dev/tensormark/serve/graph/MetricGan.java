package dev.tensormark.serve.graph;

import dev.tensormark.common.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import onnx.Onnx.ModelProto;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The MetricGAN+ mask network at full size: two bidirectional LSTM layers, two linear layers and a learnable sigmoid.
 * Its weights are seeded and untrained, so it costs what the trained network costs but enhances nothing.
 */
public final class MetricGan {
    public static final String NAME = "metricgan";
    public static final int BINS = 257;
    public static final Port INPUT = Port.of(
            "features",
            ElementType.FLOAT32,
            new Port.Axis(0, "batch"),
            new Port.Axis(0, "time"),
            new Port.Axis(BINS, ""));

    /** The source script's: 14 cameras, and one second of audio. */
    public static final int USUAL_BATCH = 14;

    public static final Shape USUAL_ROW = Shape.of(63, BINS);

    static final String DESCRIPTION = "MetricGAN+ generator with untrained weights";

    private static final int DIRECTIONS = 2;
    private static final int GATES = 4;
    private static final int HIDDEN = 200;
    private static final int LINEAR = 300;
    private static final long SEED = 1_895_514;

    private final OnnxGraph graph = new OnnxGraph();
    private final InitialWeights weights = new InitialWeights(SEED);

    private MetricGan() {}

    /** The network as an ONNX file. The bytes are the same on every platform. */
    public static byte[] toOnnx() {
        return new MetricGan().build().toByteArray();
    }

    private ModelProto build() {
        // ONNX's LSTM wants time first.
        String x = graph.node("Transpose", Map.of("perm", List.of(1, 0, 2)), INPUT.name());
        x = lstm("lstm1", x, BINS);
        x = lstm("lstm2", x, DIRECTIONS * HIDDEN);
        x = graph.node("Transpose", Map.of("perm", List.of(1, 0, 2)), x);
        x = linear("linear1", x, DIRECTIONS * HIDDEN, LINEAR);
        x = graph.node("LeakyRelu", Map.of("alpha", 0.3f), x);
        x = linear("linear2", x, LINEAR, BINS);
        float[] slopes = new float[BINS];
        Arrays.fill(slopes, 1);
        x = graph.node("Mul", Map.of(), x, graph.floats("sigmoid.slope", slopes, BINS));
        x = graph.node("Sigmoid", Map.of(), x);
        graph.node("Mul", Map.of(), x, graph.floats("ceiling", new float[] {1.2f}));
        return graph.toModel(DESCRIPTION, INPUT, "mask");
    }

    private String lstm(String name, String x, int inputs) {
        int rows = GATES * HIDDEN;
        float[] input = ArrayUtils.addAll(weights.xavierUniform(rows, inputs), weights.xavierUniform(rows, inputs));
        float[] recurrent = ArrayUtils.addAll(weights.orthogonal(rows, HIDDEN), weights.orthogonal(rows, HIDDEN));
        String byDirection = graph.node(
                "LSTM",
                Map.of("direction", "bidirectional", "hidden_size", HIDDEN),
                x,
                graph.floats(name + ".input", input, DIRECTIONS, rows, inputs),
                graph.floats(name + ".recurrent", recurrent, DIRECTIONS, rows, HIDDEN),
                graph.floats(name + ".bias", new float[DIRECTIONS * 2 * rows], DIRECTIONS, 2L * rows));
        // [time, direction, batch, hidden] becomes [time, batch, direction x hidden].
        String sideBySide = graph.node("Transpose", Map.of("perm", List.of(0, 2, 1, 3)), byDirection);
        return graph.node("Reshape", Map.of(), sideBySide, graph.longs(name + "_shape", 0, 0, -1));
    }

    private String linear(String name, String x, int inputs, int outputs) {
        String matrix = graph.floats(name + ".weight", weights.xavierUniform(inputs, outputs), inputs, outputs);
        String product = graph.node("MatMul", Map.of(), x, matrix);
        return graph.node("Add", Map.of(), product, graph.floats(name + ".bias", new float[outputs], outputs));
    }
}
