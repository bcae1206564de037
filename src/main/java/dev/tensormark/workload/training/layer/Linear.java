package dev.tensormark.workload.training.layer;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Arrays;
import org.apiguardian.api.API;
import org.bytedeco.javacpp.FloatPointer;

/** A fully connected layer on a batch that lies row by row. */
@API(status = INTERNAL)
public final class Linear {
    private final int inputs;
    private final int outputs;
    private final Weights weights;
    private final Parameter bias;

    /** Holds the output, and later its gradient. */
    private final NativeFloats result;

    public Linear(Store store, int inputs, int outputs, int maxRows) {
        this.inputs = inputs;
        this.outputs = outputs;
        weights = Weights.uniform(store, outputs * inputs, inputs);
        bias = store.uniform(outputs, inputs);
        result = store.floats(maxRows * outputs);
    }

    public void forward(FloatPointer input, int rows, float[] output) {
        weights.publishValues();
        Blas.transposingRight(rows, outputs, inputs, input, weights.values().at(0), 0, result.at(0));
        result.read(0, output, rows * outputs);
        float[] shifts = bias.values();
        for (int start = 0; start < rows * outputs; start += outputs) {
            for (int i = 0; i < shifts.length; i++) {
                output[start + i] += shifts[i];
            }
        }
    }

    public void backward(FloatPointer input, int rows, float[] outputGradient) {
        result.write(0, outputGradient, rows * outputs);
        Blas.transposingLeft(
                outputs,
                inputs,
                rows,
                result.at(0),
                outputs,
                input,
                0,
                weights.gradient().at(0));
        weights.collectGradient();
        float[] sums = bias.gradient();
        Arrays.fill(sums, 0);
        for (int start = 0; start < rows * outputs; start += outputs) {
            for (int i = 0; i < sums.length; i++) {
                sums[i] += outputGradient[start + i];
            }
        }
    }

    /** After {@link #backward}. A first layer has no need of it. */
    public void inputGradient(int rows, FloatPointer target) {
        Blas.product(rows, inputs, outputs, result.at(0), weights.values().at(0), target);
    }
}
