package dev.tensormark.workload.training.layer;

/** Zeroes a share of the values, drawn anew for each batch, and scales up the rest. */
public final class Dropout {
    /** One random long decides four values. */
    private static final int BITS = 16;

    public static final int DRAWS_IN_A_LONG = Long.SIZE / BITS;

    private final int features;
    private final int droppedBelow;
    private final int scaleBits;
    private final float[] mask;

    public Dropout(double share, int features, int maxRows) {
        this.features = features;
        droppedBelow = (int) Math.round(share * (1 << BITS));
        scaleBits = Float.floatToRawIntBits((float) (1 / (1 - share)));
        mask = new float[maxRows * features];
    }

    /** A row's features, a multiple of four, are decided by the longs from {@code first + row * stride} on. */
    public void forward(float[] values, int rows, long[] draws, int first, int stride) {
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < features / DRAWS_IN_A_LONG; i++) {
                long bits = draws[first + row * stride + i];
                int at = row * features + i * DRAWS_IN_A_LONG;
                for (int j = 0; j < DRAWS_IN_A_LONG; j++) {
                    int draw = (char) (bits >>> (BITS * j));
                    // A branch here would be mispredicted in three cases of ten.
                    mask[at + j] = Float.intBitsToFloat(scaleBits & ((droppedBelow - 1 - draw) >> 31));
                }
            }
        }
        Elementwise.multiply(values, mask, values, rows * features);
    }

    public void backward(float[] gradient, int n) {
        Elementwise.multiply(gradient, mask, gradient, n);
    }
}
