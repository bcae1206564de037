package dev.tensormark.workload.training.layer;

/**
 * Loops over the first n values of arrays. JDK 17 vectorises a loop only if it is short and reads every array at the same
 * index, which is why there are many small ones.
 */
public final class Elementwise {
    /** From here on the fraction below is exactly 1, so a saturated unit passes no gradient. */
    private static final float SATURATION = 8.5f;

    private Elementwise() {}

    /** Within 4e-7 of the true value. Source and target may be the same. */
    public static void tanh(float[] source, float[] target, int n) {
        clamp(source, 1, target, n);
        fraction(target, 1, 0, n);
    }

    static void sigmoid(float[] values, int n) {
        clamp(values, 0.5f, values, n);
        fraction(values, 0.5f, 0.5f, n);
    }

    static void multiply(float[] a, float[] b, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] = a[i] * b[i];
        }
    }

    /** target = a b + c d */
    static void sumOfProducts(float[] a, float[] b, float[] c, float[] d, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] = a[i] * b[i] + c[i] * d[i];
        }
    }

    /** The gradient at a sigmoid's input, where its output was multiplied by a factor. */
    static void throughSigmoid(float[] gradient, float[] factor, float[] output, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] = gradient[i] * factor[i] * (output[i] * (1 - output[i]));
        }
    }

    /** The gradient at a tanh's input, where its output was multiplied by a factor. */
    public static void throughTanh(float[] gradient, float[] factor, float[] output, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] = gradient[i] * factor[i] * (1 - output[i] * output[i]);
        }
    }

    public static void throughTanh(float[] gradient, float[] output, int n) {
        for (int i = 0; i < n; i++) {
            gradient[i] *= 1 - output[i] * output[i];
        }
    }

    public static void add(float[] source, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] += source[i];
        }
    }

    private static void clamp(float[] source, float scale, float[] target, int n) {
        for (int i = 0; i < n; i++) {
            target[i] = Math.max(-SATURATION, Math.min(SATURATION, scale * source[i]));
        }
    }

    /** A minimax fit to tanh, since {@link Math#tanh} is one slow call for each value. */
    private static void fraction(float[] values, float scale, float shift, int n) {
        for (int i = 0; i < n; i++) {
            float x = values[i];
            float s = x * x;
            float above = 1 + s * (0.1341586f + s * (0.0035370786f + s * (2.1299387e-5f + s * 1.4333027e-8f)));
            float below = 1 + s * (0.46749187f + s * (0.026034491f + s * (0.00033537726f + s * 8.1718895e-7f)));
            values[i] = x * above / below * scale + shift;
        }
    }
}
