package dev.tensormark.serve.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.input.Fill;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;
import onnx.Onnx.TensorProto;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.shade.protobuf.ByteString;

class MetricGanTest {
    private static final int HIDDEN = 200;
    private static final byte[] ONNX = MetricGan.toOnnx();

    @Test
    void hasTheParametersOfTheRealNetwork() throws IOException {
        assertThat(weights(ModelProto.parseFrom(ONNX)).values().stream()
                        .mapToInt(values -> values.length)
                        .sum())
                .isEqualTo(1_895_514);
    }

    /** Results of different releases can be compared only while the model stays the same. */
    @Test
    void isTheSameFileEverywhere() {
        assertThat(DigestUtils.sha256Hex(ONNX))
                .isEqualTo("fcc73cc98c8609724148bec8f15f26f4ab601a3155b2462881e1024558be2665");
    }

    @Test
    void startsFromTheUsualWeights() throws IOException {
        Map<String, double[]> weights = weights(ModelProto.parseFrom(ONNX));
        assertThat(weights.get("lstm1.bias")).containsOnly(0);
        assertThat(weights.get("sigmoid.slope")).containsOnly(1);
        assertThat(DoubleStream.of(weights.get("linear1.weight"))
                        .map(Math::abs)
                        .max()
                        .orElseThrow())
                .isCloseTo(Math.sqrt(6.0 / 700), within(1e-4));
        double[] recurrent = weights.get("lstm2.recurrent");
        for (int other : new int[] {7, 8, 199}) {
            double dot = IntStream.range(0, 4 * HIDDEN)
                    .mapToDouble(row -> recurrent[row * HIDDEN + 7] * recurrent[row * HIDDEN + other])
                    .sum();
            assertThat(dot).isCloseTo(other == 7 ? 1 : 0, within(1e-6));
        }
    }

    /** Biases of 0 and slopes of 1 would hide their own wiring, so they are also tried at other values. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @NeedsOnnxRuntime
    void agreesWithAPlainFloat64ForwardPass(boolean disturbed, @TempDir Path folder) throws IOException {
        ModelProto model = disturbed ? disturb(ModelProto.parseFrom(ONNX)) : ModelProto.parseFrom(ONNX);
        int batch = 3;
        int frames = 7;
        Tensor input = new Fill.Normal()
                .make(ElementType.FLOAT32, Shape.of(batch, frames, MetricGan.BINS), 5, false)
                .get(0);
        Tensor output = TestModels.run(TestModels.write(folder, model), input);

        assertThat(output.shape()).isEqualTo(input.shape());
        Map<String, double[]> weights = weights(model);
        for (int row = 0; row < batch; row++) {
            double[][] expected = forward(weights, frames(input, row, frames));
            double[][] actual = frames(output, row, frames);
            for (int t = 0; t < frames; t++) {
                assertThat(actual[t]).containsExactly(expected[t], within(2e-6));
            }
        }
    }

    private static double[][] forward(Map<String, double[]> weights, double[][] frames) {
        double[][] x = frames;
        for (String layer : List.of("lstm1", "lstm2")) {
            double[][] forwards = lstm(weights, layer, 0, x);
            double[][] backwards = lstm(weights, layer, 1, x);
            x = IntStream.range(0, frames.length)
                    .mapToObj(t -> ArrayUtils.addAll(forwards[t], backwards[t]))
                    .toArray(double[][]::new);
        }
        double[] slope = weights.get("sigmoid.slope");
        return Stream.of(x)
                .map(frame -> linear(weights, "linear1", frame))
                .map(frame ->
                        DoubleStream.of(frame).map(v -> v < 0 ? 0.3 * v : v).toArray())
                .map(frame -> linear(weights, "linear2", frame))
                .map(frame -> IntStream.range(0, frame.length)
                        .mapToDouble(i -> 1.2 * sigmoid(slope[i] * frame[i]))
                        .toArray())
                .toArray(double[][]::new);
    }

    private static double[][] lstm(Map<String, double[]> weights, String layer, int direction, double[][] x) {
        int rows = 4 * HIDDEN;
        double[] bias = weights.get(layer + ".bias");
        double[][] states = new double[x.length][HIDDEN];
        double[] previous = new double[HIDDEN];
        double[] cell = new double[HIDDEN];
        for (int step = 0; step < x.length; step++) {
            int t = direction == 0 ? step : x.length - 1 - step;
            double[] gates = new double[rows];
            for (int r = 0; r < rows; r++) {
                gates[r] = bias[direction * 2 * rows + r]
                        + bias[direction * 2 * rows + rows + r]
                        + rowTimes(weights.get(layer + ".input"), direction * rows + r, x[t])
                        + rowTimes(weights.get(layer + ".recurrent"), direction * rows + r, previous);
            }
            // ONNX orders the gates input, output, forget, cell.
            for (int h = 0; h < HIDDEN; h++) {
                cell[h] =
                        sigmoid(gates[2 * HIDDEN + h]) * cell[h] + sigmoid(gates[h]) * Math.tanh(gates[3 * HIDDEN + h]);
                states[t][h] = sigmoid(gates[HIDDEN + h]) * Math.tanh(cell[h]);
            }
            previous = states[t];
        }
        return states;
    }

    private static double rowTimes(double[] matrix, int row, double[] x) {
        return IntStream.range(0, x.length)
                .mapToDouble(i -> matrix[row * x.length + i] * x[i])
                .sum();
    }

    private static double[] linear(Map<String, double[]> weights, String layer, double[] x) {
        double[] matrix = weights.get(layer + ".weight");
        double[] y = weights.get(layer + ".bias").clone();
        for (int i = 0; i < matrix.length; i++) {
            y[i % y.length] += x[i / y.length] * matrix[i];
        }
        return y;
    }

    private static double sigmoid(double x) {
        return 1 / (1 + Math.exp(-x));
    }

    private static double[][] frames(Tensor tensor, int row, int frames) {
        double[][] values = new double[frames][MetricGan.BINS];
        for (int t = 0; t < frames; t++) {
            int start = (row * frames + t) * MetricGan.BINS;
            Arrays.setAll(values[t], bin -> tensor.get(start + bin));
        }
        return values;
    }

    private static Map<String, double[]> weights(ModelProto model) {
        Map<String, double[]> weights = new HashMap<>();
        for (TensorProto tensor : model.getGraph().getInitializerList()) {
            if (tensor.getName().contains(".")) {
                FloatBuffer values = tensor.getRawData()
                        .asReadOnlyByteBuffer()
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asFloatBuffer();
                weights.put(
                        tensor.getName(),
                        IntStream.range(0, values.limit())
                                .mapToDouble(values::get)
                                .toArray());
            }
        }
        return weights;
    }

    private static ModelProto disturb(ModelProto model) {
        Random random = new Random(2);
        ModelProto.Builder changed = model.toBuilder();
        for (TensorProto.Builder tensor : changed.getGraphBuilder().getInitializerBuilderList()) {
            if (tensor.getName().matches(".*\\.(bias|slope)")) {
                ByteBuffer values =
                        ByteBuffer.allocate(tensor.getRawData().size()).order(ByteOrder.LITTLE_ENDIAN);
                while (values.hasRemaining()) {
                    values.putFloat((float) random.nextGaussian());
                }
                tensor.setRawData(ByteString.copyFrom(values.array()));
            }
        }
        return changed.build();
    }
}
