package dev.tensormark.workload.training;

import static dev.tensormark.workload.training.RnnModel.INPUTS;
import static dev.tensormark.workload.training.RnnModel.LENGTH;
import static dev.tensormark.workload.training.RnnModel.OUTPUTS;
import static dev.tensormark.workload.training.RnnModel.UNITS;

import dev.tensormark.workload.training.layer.Blas;
import dev.tensormark.workload.training.layer.Lstm;
import dev.tensormark.workload.training.layer.NativeFloats;
import dev.tensormark.workload.training.layer.Store;
import dev.tensormark.workload.training.layer.Weights;
import org.bytedeco.javacpp.FloatPointer;

/** One thread's share of the sequences in a batch, with all that the {@link RnnModel} needs for them. */
final class RnnLane {
    /** The linear layer's bias is its last column. */
    private static final int HEAD_WIDTH = UNITS + 1;

    private final Lstm lstm;
    private final Weights head;
    private final NativeFloats outputs;
    private final float[] sequences;
    private final float[] targets;
    private final float[] errors;
    private int rows;

    RnnLane(Store store, int batchRows) {
        lstm = new Lstm(store, INPUTS, UNITS, LENGTH, batchRows);
        head = Weights.uniform(store, OUTPUTS * HEAD_WIDTH, UNITS);
        outputs = store.floats(LENGTH * OUTPUTS * batchRows);
        sequences = new float[batchRows * LENGTH * INPUTS];
        targets = new float[batchRows * LENGTH * OUTPUTS];
        errors = new float[targets.length];
    }

    /** Returns these sequences' part of the mean loss of a batch of {@code batchRows}. */
    double forward(Examples examples, int first, int count, int batchRows) {
        rows = count;
        examples.inputs().read(first * LENGTH * INPUTS, sequences, rows * LENGTH * INPUTS);
        examples.targets().read(first * LENGTH * OUTPUTS, targets, rows * LENGTH * OUTPUTS);
        lstm.forward(sequences, rows);
        head.publishValues();
        for (int time = 0; time < LENGTH; time++) {
            Blas.product(OUTPUTS, rows, HEAD_WIDTH, head.values().at(0), lstm.output(time), outputAt(time));
        }
        return meanSquaredError(batchRows);
    }

    void backward() {
        outputs.write(0, errors, rows * LENGTH * OUTPUTS);
        lstm.startBackward();
        for (int time = LENGTH - 1; time >= 0; time--) {
            float kept = time == LENGTH - 1 ? 0 : 1;
            lstm.accumulateNextLayer(
                    OUTPUTS, outputAt(time), kept, head.gradient().at(0));
            Blas.transposingLeft(
                    UNITS, rows, OUTPUTS, head.values().at(0), HEAD_WIDTH, outputAt(time), 1, lstm.outputGradient());
            lstm.backward(time);
        }
        head.collectGradient();
    }

    private FloatPointer outputAt(int time) {
        return outputs.at(time * OUTPUTS * rows);
    }

    /** Leaves the loss's gradient in {@code errors}. */
    private double meanSquaredError(int batchRows) {
        int perRow = LENGTH * OUTPUTS;
        int count = batchRows * perRow;
        float slope = 2f / count;
        outputs.read(0, errors, rows * perRow);
        double total = 0;
        for (int value = 0; value < perRow; value++) {
            float sum = 0;
            for (int row = 0; row < rows; row++) {
                float error = errors[value * rows + row] - targets[row * perRow + value];
                sum += error * error;
                errors[value * rows + row] = slope * error;
            }
            total += sum;
        }
        return total / count;
    }
}
