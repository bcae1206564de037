package dev.tensormark.workload.training.layer;

import org.bytedeco.javacpp.FloatPointer;

/** A fully connected layer without its bias, on a batch that lies row by row. */
public final class Linear {
    private final int inputs;
    private final int outputs;

    /** Input by input. */
    private final Weights weights;

    /** Holds the output, and later its gradient. */
    private final NativeFloats result;

    /** A weight's first value. */
    public interface FirstWeight {
        float of(int input, int output);
    }

    public Linear(Store store, int inputs, int outputs, int maxRows, FirstWeight first) {
        this.inputs = inputs;
        this.outputs = outputs;
        weights = Weights.of(store, store.parameter(inputs * outputs, i -> first.of(i / outputs, i % outputs)));
        result = store.floats(maxRows * outputs);
    }

    public void forward(FloatPointer input, int rows, float[] output) {
        weights.publishValues();
        Blas.product(rows, outputs, inputs, input, weights.values().at(0), result.at(0));
        result.read(0, output, rows * outputs);
    }

    public void backward(FloatPointer input, int rows, float[] outputGradient) {
        result.write(0, outputGradient, rows * outputs);
        Blas.transposingLeft(
                inputs,
                outputs,
                rows,
                input,
                inputs,
                result.at(0),
                0,
                weights.gradient().at(0));
        weights.collectGradient();
    }

    /** After {@link #backward}. A first layer has no need of it. */
    public void inputGradient(int rows, FloatPointer target) {
        Blas.transposingRight(
                rows, inputs, outputs, result.at(0), weights.values().at(0), 0, target);
    }
}
