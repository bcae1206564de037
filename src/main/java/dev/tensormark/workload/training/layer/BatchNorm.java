package dev.tensormark.workload.training.layer;

import java.util.Arrays;

/** Batch normalisation with PyTorch's defaults. It keeps each row in an array of its own, so that its loops vectorise. */
public final class BatchNorm {
    private static final float EPSILON = 1e-5f;
    private static final float MOMENTUM = 0.1f;

    private final int features;
    private final Parameter scale;
    private final Parameter shift;
    private final float[] runningMean;
    private final float[] runningVariance;
    private final float[] mean;
    private final float[] variance;
    private final float[] inverseDeviation;
    private final float[] gain;
    private final float[] scratch;

    /** The last input, less its mean. */
    private final float[][] centred;

    public BatchNorm(Store store, int features, int maxRows) {
        this.features = features;
        scale = store.parameter(features, i -> 1);
        shift = store.parameter(features, i -> 0);
        runningMean = new float[features];
        runningVariance = new float[features];
        Arrays.fill(runningVariance, 1);
        mean = new float[features];
        variance = new float[features];
        inverseDeviation = new float[features];
        gain = new float[features];
        scratch = new float[features];
        centred = new float[maxRows][features];
    }

    /** Uses the batch's own statistics while training, and else the running ones. */
    public void forward(float[] input, int rows, boolean training, float[] output) {
        Arrays.fill(mean, 0);
        Arrays.fill(variance, 0);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(input, row * features, centred[row], 0, features);
            Elementwise.add(centred[row], mean, features);
        }
        for (int i = 0; i < features; i++) {
            mean[i] = training ? mean[i] / rows : runningMean[i];
        }
        for (int row = 0; row < rows; row++) {
            centre(centred[row]);
        }
        for (int i = 0; i < features; i++) {
            if (training) {
                runningMean[i] += MOMENTUM * (mean[i] - runningMean[i]);
                runningVariance[i] += MOMENTUM * (variance[i] / (rows - 1) - runningVariance[i]);
            }
            inverseDeviation[i] = 1 / (float) Math.sqrt((training ? variance[i] / rows : runningVariance[i]) + EPSILON);
            gain[i] = scale.values()[i] * inverseDeviation[i];
        }
        for (int row = 0; row < rows; row++) {
            scaleAndShift(centred[row], shift.values());
            System.arraycopy(scratch, 0, output, row * features, features);
        }
    }

    /** Turns the output's gradient into the input's. */
    public void backward(float[] gradient, int rows) {
        Arrays.fill(scale.gradient(), 0);
        Arrays.fill(shift.gradient(), 0);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(gradient, row * features, scratch, 0, features);
            accumulate(centred[row], scale.gradient(), shift.gradient());
        }
        // The statistics are no longer needed, so their arrays take what flows back through each.
        for (int i = 0; i < features; i++) {
            scale.gradient()[i] *= inverseDeviation[i];
            mean[i] = shift.gradient()[i] / rows;
            variance[i] = scale.gradient()[i] * inverseDeviation[i] / rows;
        }
        for (int row = 0; row < rows; row++) {
            System.arraycopy(gradient, row * features, scratch, 0, features);
            passBack(centred[row]);
            System.arraycopy(scratch, 0, gradient, row * features, features);
        }
    }

    private void centre(float[] row) {
        for (int i = 0; i < row.length; i++) {
            float value = row[i] - mean[i];
            row[i] = value;
            variance[i] += value * value;
        }
    }

    private void scaleAndShift(float[] row, float[] shifts) {
        for (int i = 0; i < row.length; i++) {
            scratch[i] = row[i] * gain[i] + shifts[i];
        }
    }

    private void accumulate(float[] row, float[] scaleSums, float[] shiftSums) {
        for (int i = 0; i < row.length; i++) {
            float gradient = scratch[i];
            scaleSums[i] += gradient * row[i];
            shiftSums[i] += gradient;
        }
    }

    private void passBack(float[] row) {
        for (int i = 0; i < row.length; i++) {
            scratch[i] = (scratch[i] - mean[i] - row[i] * variance[i]) * gain[i];
        }
    }
}
