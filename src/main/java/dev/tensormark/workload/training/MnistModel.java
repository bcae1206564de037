package dev.tensormark.workload.training;

import static dev.tensormark.workload.training.Images.CLASSES;
import static dev.tensormark.workload.training.Images.PIXELS;

import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Bias;
import dev.tensormark.workload.training.layer.Dropout;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** Linear 784 to 128, tanh, batch norm, dropout 0.3, then Linear 128 to 10, with cross-entropy. Each thread takes some of the hidden units. */
final class MnistModel extends Model {
    static final int UNITS = 128;
    static final double DROPPED = 0.3;

    /** A logit this far below the largest counts for nothing, and would lead to slow subnormal numbers. */
    private static final float NEGLIGIBLE = -30;

    private final MnistLane[] lanes;
    private final Bias classifierBias;
    private final IntConsumer forwardLane = this::forwardLane;
    private final IntConsumer backwardLane = this::backwardLane;
    private final IntConsumer lossOfShare = this::lossOfShare;
    private final long[] draws;
    private final float[] logits;
    private final float[] labels;
    private final double[] losses;

    private Examples source;
    private int first;
    private boolean training;
    private int rows;

    MnistModel(Examples examples, int batchRows, long seed, Team team) {
        super(examples, batchRows, seed, team);
        MnistLane.Start start = new MnistLane.Start(
                store.draw(UNITS * PIXELS, PIXELS), store.draw(UNITS, PIXELS), store.draw(CLASSES * UNITS, UNITS));
        float[] shifts = store.draw(CLASSES, UNITS);
        int units = UNITS / team.size();
        lanes = new MnistLane[team.size()];
        Arrays.setAll(lanes, i -> new MnistLane(store.forMember(i), start, i * units, units, batchRows));
        classifierBias = new Bias(store.parameter(CLASSES, i -> shifts[i]), batchRows);
        draws = new long[batchRows * UNITS / Dropout.DRAWS_IN_A_LONG];
        logits = new float[batchRows * CLASSES];
        labels = new float[batchRows];
        losses = new double[batchRows];
        source = examples;
    }

    @Override
    public float trainingStep(int batch) {
        forward(examples, batch, true);
        team.forEach(lanes.length, lossOfShare);
        double total = 0;
        for (int row = 0; row < rows; row++) {
            total += losses[row];
        }
        return (float) (total / rows);
    }

    @Override
    public void backward() {
        classifierBias.backward(logits, rows);
        team.forEach(lanes.length, backwardLane);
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

    private void forward(Examples source, int batch, boolean trains) {
        first = batch * batchRows;
        rows = source.rowsIn(batch, batchRows);
        training = trains;
        this.source = source;
        source.targets().read(first, labels, rows);
        for (int i = 0; training && i < rows * UNITS / Dropout.DRAWS_IN_A_LONG; i++) {
            draws[i] = store.random().nextLong();
        }
        team.forEach(lanes.length, forwardLane);
        Arrays.fill(logits, 0);
        for (MnistLane lane : lanes) {
            lane.addLogitsTo(logits, rows);
        }
        classifierBias.forward(logits, rows);
    }

    private void forwardLane(int lane) {
        lanes[lane].forward(source.inputs(), first, rows, training ? draws : null);
    }

    private void backwardLane(int lane) {
        lanes[lane].backward(rows, logits);
    }

    private void lossOfShare(int share) {
        for (int row = rows * share / lanes.length; row < rows * (share + 1) / lanes.length; row++) {
            losses[row] = crossEntropy(row);
        }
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
