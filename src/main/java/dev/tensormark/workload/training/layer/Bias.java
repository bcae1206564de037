package dev.tensormark.workload.training.layer;

import java.util.Arrays;

/** A value for each feature, added to every row of a batch. */
public record Bias(Parameter parameter) {
    public void forward(float[] batch, int rows) {
        float[] shifts = parameter.values();
        for (int start = 0; start < rows * shifts.length; start += shifts.length) {
            for (int i = 0; i < shifts.length; i++) {
                batch[start + i] += shifts[i];
            }
        }
    }

    public void backward(float[] outputGradient, int rows) {
        float[] sums = parameter.gradient();
        Arrays.fill(sums, 0);
        for (int start = 0; start < rows * sums.length; start += sums.length) {
            for (int i = 0; i < sums.length; i++) {
                sums[i] += outputGradient[start + i];
            }
        }
    }
}
