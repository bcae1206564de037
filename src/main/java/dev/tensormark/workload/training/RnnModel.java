package dev.tensormark.workload.training;

import dev.tensormark.workload.training.layer.Blas;
import dev.tensormark.workload.training.layer.Lstm;
import dev.tensormark.workload.training.layer.NativeFloats;
import dev.tensormark.workload.training.layer.Weights;
import org.bytedeco.javacpp.FloatPointer;

/** LSTM 10 to 20, then Linear 20 to 5 at each time step, with mean squared error. */
final class RnnModel extends Model {
    static final int LENGTH = 100;
    static final int INPUTS = 10;
    static final int UNITS = 20;
    static final int OUTPUTS = 5;

    /** The linear layer's bias is its last column. */
    private static final int HEAD_WIDTH = UNITS + 1;

    private final Lstm lstm;
    private final Weights head;
    private final NativeFloats outputs;
    private final float[] sequences;
    private final float[] targets;
    private final float[] errors;
    private int rows;

    RnnModel(Examples examples, int batchRows, long seed) {
        super(examples, batchRows, seed);
        lstm = new Lstm(store, INPUTS, UNITS, LENGTH, batchRows);
        head = Weights.uniform(store, OUTPUTS * HEAD_WIDTH, UNITS);
        outputs = store.floats(LENGTH * OUTPUTS * batchRows);
        sequences = new float[batchRows * LENGTH * INPUTS];
        targets = new float[batchRows * LENGTH * OUTPUTS];
        errors = new float[targets.length];
    }

    @Override
    public float trainingStep(int batch) {
        rows = examples.rowsIn(batch, batchRows);
        int first = batch * batchRows;
        examples.inputs().read(first * LENGTH * INPUTS, sequences, rows * LENGTH * INPUTS);
        examples.targets().read(first * LENGTH * OUTPUTS, targets, rows * LENGTH * OUTPUTS);
        lstm.forward(sequences, rows);
        head.publishValues();
        for (int time = 0; time < LENGTH; time++) {
            Blas.product(OUTPUTS, rows, HEAD_WIDTH, head.values().at(0), lstm.output(time), outputAt(time));
        }
        return meanSquaredError();
    }

    @Override
    public void backward() {
        outputs.write(0, errors, rows * LENGTH * OUTPUTS);
        lstm.startBackward();
        for (int time = LENGTH - 1; time >= 0; time--) {
            float kept = time == LENGTH - 1 ? 0 : 1;
            Blas.transposingRight(
                    OUTPUTS,
                    HEAD_WIDTH,
                    rows,
                    outputAt(time),
                    lstm.output(time),
                    kept,
                    head.gradient().at(0));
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
    private float meanSquaredError() {
        int perRow = LENGTH * OUTPUTS;
        int count = rows * perRow;
        float slope = 2f / count;
        outputs.read(0, errors, count);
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
        return (float) (total / count);
    }
}
