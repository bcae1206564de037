package dev.tensormark.workload.training.layer;

import java.util.Arrays;

/** A value for each feature, added to every row of a batch. It copies before it adds, since {@link Elementwise} needs both values at one index. */
public final class Bias {
    private final Parameter parameter;
    private final float[] scratch;

    public Bias(Parameter parameter, int maxRows) {
        this.parameter = parameter;
        scratch = new float[maxRows * parameter.values().length];
    }

    public void forward(float[] batch, int rows) {
        int features = parameter.values().length;
        int n = rows * features;
        System.arraycopy(parameter.values(), 0, scratch, 0, features);
        for (int filled = features; filled < n; filled *= 2) {
            System.arraycopy(scratch, 0, scratch, filled, Math.min(filled, n - filled));
        }
        Elementwise.add(scratch, batch, n);
    }

    public void backward(float[] outputGradient, int rows) {
        float[] sums = parameter.gradient();
        Arrays.fill(sums, 0);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(outputGradient, row * sums.length, scratch, 0, sums.length);
            Elementwise.add(scratch, sums, sums.length);
        }
    }
}
