package dev.tensormark.workload.training;

import dev.tensormark.workload.training.layer.BatchNorm;
import dev.tensormark.workload.training.layer.Dropout;
import dev.tensormark.workload.training.layer.Elementwise;
import dev.tensormark.workload.training.layer.Linear;
import dev.tensormark.workload.training.layer.NativeFloats;

/** Linear 784 to 128, tanh, batch norm, dropout 0.3, then Linear 128 to 10, with cross-entropy. */
final class MnistModel extends Model {
    static final int SIDE = 28;
    static final int PIXELS = SIDE * SIDE;
    static final int UNITS = 128;
    static final int CLASSES = 10;
    static final double DROPPED = 0.3;

    /** A logit this far below the largest counts for nothing, and would lead to slow subnormal numbers. */
    private static final float NEGLIGIBLE = -30;

    private final Linear hidden;
    private final BatchNorm norm;
    private final Dropout dropout;
    private final Linear classifier;
    private final NativeFloats classifierInput;
    private final float[] activations;
    private final float[] features;
    private final float[] logits;
    private final float[] labels;
    private int first;
    private int rows;

    MnistModel(Examples examples, int batchRows, long seed) {
        super(examples, batchRows, seed);
        hidden = new Linear(store, PIXELS, UNITS, batchRows);
        norm = new BatchNorm(store, UNITS, batchRows);
        dropout = new Dropout(store, DROPPED, batchRows * UNITS);
        classifier = new Linear(store, UNITS, CLASSES, batchRows);
        classifierInput = store.floats(batchRows * UNITS);
        activations = new float[batchRows * UNITS];
        features = new float[batchRows * UNITS];
        logits = new float[batchRows * CLASSES];
        labels = new float[batchRows];
    }

    @Override
    public float trainingStep(int batch) {
        forward(examples, batch, true);
        double total = 0;
        for (int row = 0; row < rows; row++) {
            total += crossEntropy(row);
        }
        return (float) (total / rows);
    }

    @Override
    public void backward() {
        int n = rows * UNITS;
        classifier.backward(classifierInput.at(0), rows, logits);
        classifier.inputGradient(rows, classifierInput.at(0));
        classifierInput.read(0, features, n);
        dropout.backward(features, n);
        norm.backward(features, rows);
        Elementwise.throughTanh(features, activations, n);
        hidden.backward(examples.inputs().at(first * PIXELS), rows, features);
    }

    /** The share of these images that the model labels rightly. */
    double accuracy(Examples test) {
        int right = 0;
        for (int batch = 0; batch < test.batches(batchRows); batch++) {
            forward(test, batch, false);
            for (int row = 0; row < rows; row++) {
                right += largestLogit(row) == row * CLASSES + (int) labels[row] ? 1 : 0;
            }
        }
        return right / (double) test.count();
    }

    private void forward(Examples source, int batch, boolean training) {
        first = batch * batchRows;
        rows = source.rowsIn(batch, batchRows);
        int n = rows * UNITS;
        source.targets().read(first, labels, rows);
        hidden.forward(source.inputs().at(first * PIXELS), rows, activations);
        Elementwise.tanh(activations, activations, n);
        norm.forward(activations, rows, training, features);
        if (training) {
            dropout.forward(features, n);
        }
        classifierInput.write(0, features, n);
        classifier.forward(classifierInput.at(0), rows, logits);
    }

    /** One row's loss. Leaves the mean loss's gradient in its logits. */
    private double crossEntropy(int row) {
        int start = row * CLASSES;
        int label = start + (int) labels[row];
        float largest = logits[largestLogit(row)];
        float ofLabel = logits[label] - largest;
        float sum = 0;
        for (int i = start; i < start + CLASSES; i++) {
            logits[i] = (float) Math.exp(Math.max(logits[i] - largest, NEGLIGIBLE));
            sum += logits[i];
        }
        float scale = 1 / (sum * rows);
        for (int i = start; i < start + CLASSES; i++) {
            logits[i] *= scale;
        }
        logits[label] -= 1f / rows;
        return Math.log(sum) - ofLabel;
    }

    private int largestLogit(int row) {
        int best = row * CLASSES;
        for (int i = best + 1; i < (row + 1) * CLASSES; i++) {
            best = logits[i] > logits[best] ? i : best;
        }
        return best;
    }
}
