package dev.tensormark.workload.training.layer;

import java.util.Arrays;
import java.util.stream.Stream;
import org.bytedeco.javacpp.FloatPointer;

/**
 * One LSTM layer over whole sequences, from a zero state. A time step's values lie feature by feature, so that each gate
 * is one run of numbers. Its operand is the rows {@code [h, 1, 1, x]}, so one product gives all four gates with PyTorch's
 * two biases.
 */
public final class Lstm {
    private static final int GATES = 4;
    private static final int BIASES = 2;

    private final int inputs;
    private final int units;
    private final int width;
    private final Step[] steps;
    private final Weights weights;
    private final NativeFloats operands;

    /** One time's operand, row by row. OpenBLAS takes a lock and repacks both matrices if it must transpose the right one. */
    private final NativeFloats transposedOperand;

    private final NativeFloats gates;
    private final NativeFloats outputGradient;
    private final float[] zeros;
    private final float[] scratch;
    private final float[] transposed;
    private final float[] hiddenGradient;
    private final float[] cellGradient;
    private int rows;

    /** What the backward pass needs of one time step. */
    private static final class Step {
        final float[] input;
        final float[] forget;
        final float[] candidate;
        final float[] output;
        final float[] cell;
        final float[] squashedCell;

        Step(int size) {
            input = new float[size];
            forget = new float[size];
            candidate = new float[size];
            output = new float[size];
            cell = new float[size];
            squashedCell = new float[size];
        }
    }

    public Lstm(Store store, int inputs, int units, int length, int maxRows) {
        this.inputs = inputs;
        this.units = units;
        width = units + BIASES + inputs;
        int size = units * maxRows;
        steps = Stream.generate(() -> new Step(size)).limit(length).toArray(Step[]::new);
        weights = Weights.uniform(store, GATES * units * width, units);
        operands = store.floats((length + 1) * width * maxRows);
        transposedOperand = store.floats(width * maxRows);
        gates = store.floats(GATES * size);
        outputGradient = store.floats(size);
        zeros = new float[size];
        scratch = new float[width * maxRows];
        transposed = new float[scratch.length];
        hiddenGradient = new float[size];
        cellGradient = new float[size];
    }

    /** Takes sequences as {@code [row][time][input]}. */
    public void forward(float[] sequences, int sequenceCount) {
        rows = sequenceCount;
        weights.publishValues();
        operands.write(0, zeros, units * rows);
        Arrays.fill(scratch, 0, BIASES * rows, 1);
        operands.write(operandAt(steps.length) + units * rows, scratch, BIASES * rows);
        for (int time = 0; time < steps.length; time++) {
            placeInput(sequences, time);
            forward(time);
        }
    }

    /** The output at this time as units by rows, followed by a row of ones for the next layer's bias. */
    public FloatPointer output(int time) {
        return operands.at(operandAt(time + 1));
    }

    /** The gradient that later times pass to this one's output, as units by rows. The next layer adds its own to it. */
    public FloatPointer outputGradient() {
        return outputGradient.at(0);
    }

    public void startBackward() {
        outputGradient.write(0, zeros, units * rows);
        Arrays.fill(cellGradient, 0);
        transposeOperand(steps.length);
    }

    /** Before {@link #backward} for the same time: adds the gradient of a layer that took this output and the row of ones. */
    public void accumulateNextLayer(int outputs, FloatPointer theirGradient, float kept, FloatPointer target) {
        Blas.accumulate(outputs, units + 1, rows, theirGradient, transposedOperand.at(0), width, kept, target);
    }

    /** Called for each time from the last to the first. */
    public void backward(int time) {
        int n = units * rows;
        Step step = steps[time];
        outputGradient.read(0, hiddenGradient, n);
        Elementwise.throughTanh(hiddenGradient, step.output, step.squashedCell, scratch, n);
        Elementwise.add(scratch, cellGradient, n);

        Elementwise.throughSigmoid(cellGradient, step.candidate, step.input, scratch, n);
        gates.write(0, scratch, n);
        Elementwise.throughSigmoid(cellGradient, cellBefore(time), step.forget, scratch, n);
        gates.write(n, scratch, n);
        Elementwise.throughTanh(cellGradient, step.input, step.candidate, scratch, n);
        gates.write(2 * n, scratch, n);
        Elementwise.throughSigmoid(hiddenGradient, step.squashedCell, step.output, scratch, n);
        gates.write(3 * n, scratch, n);
        Elementwise.multiply(cellGradient, step.forget, cellGradient, n);

        float kept = time == steps.length - 1 ? 0 : 1;
        transposeOperand(time);
        Blas.accumulate(
                GATES * units,
                width,
                rows,
                gates.at(0),
                transposedOperand.at(0),
                width,
                kept,
                weights.gradient().at(0));
        if (time > 0) {
            Blas.transposingLeft(
                    units, rows, GATES * units, weights.values().at(0), width, gates.at(0), 0, outputGradient.at(0));
        } else {
            weights.collectGradient();
        }
    }

    private void transposeOperand(int time) {
        operands.read(operandAt(time), scratch, width * rows);
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < width; i++) {
                transposed[row * width + i] = scratch[i * rows + row];
            }
        }
        transposedOperand.write(0, transposed, width * rows);
    }

    private void placeInput(float[] sequences, int time) {
        Arrays.fill(scratch, 0, BIASES * rows, 1);
        for (int input = 0; input < inputs; input++) {
            for (int row = 0; row < rows; row++) {
                scratch[(BIASES + input) * rows + row] = sequences[(row * steps.length + time) * inputs + input];
            }
        }
        operands.write(operandAt(time) + units * rows, scratch, (BIASES + inputs) * rows);
    }

    private void forward(int time) {
        int n = units * rows;
        Step step = steps[time];
        Blas.product(GATES * units, rows, width, weights.values().at(0), operands.at(operandAt(time)), gates.at(0));
        gates.read(0, step.input, n);
        gates.read(n, step.forget, n);
        gates.read(2 * n, step.candidate, n);
        gates.read(3 * n, step.output, n);
        Elementwise.sigmoid(step.input, n);
        Elementwise.sigmoid(step.forget, n);
        Elementwise.tanh(step.candidate, step.candidate, n);
        Elementwise.sigmoid(step.output, n);
        Elementwise.sumOfProducts(step.forget, cellBefore(time), step.input, step.candidate, step.cell, n);
        Elementwise.tanh(step.cell, step.squashedCell, n);
        Elementwise.multiply(step.output, step.squashedCell, scratch, n);
        operands.write(operandAt(time + 1), scratch, n);
    }

    private float[] cellBefore(int time) {
        return time == 0 ? zeros : steps[time - 1].cell;
    }

    private int operandAt(int time) {
        return time * width * rows;
    }
}
