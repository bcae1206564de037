package dev.tensormark.workload.training.layer;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.SplittableRandom;
import org.apiguardian.api.API;

/** Zeroes a share of the values, drawn anew for each batch, and scales up the rest. */
@API(status = INTERNAL)
public final class Dropout {
    /** One random long decides four values. */
    private static final int BITS = 16;

    private static final int DRAWS_IN_A_LONG = Long.SIZE / BITS;

    private final SplittableRandom random;
    private final int droppedBelow;
    private final int scaleBits;
    private final float[] mask;

    public Dropout(Store store, double share, int maxValues) {
        random = store.random();
        droppedBelow = (int) Math.round(share * (1 << BITS));
        scaleBits = Float.floatToRawIntBits((float) (1 / (1 - share)));
        mask = new float[maxValues];
    }

    /** Takes a multiple of four values. */
    public void forward(float[] values, int n) {
        for (int i = 0; i < n; i += DRAWS_IN_A_LONG) {
            long bits = random.nextLong();
            for (int j = 0; j < DRAWS_IN_A_LONG; j++) {
                int draw = (char) (bits >>> (BITS * j));
                // A branch here would be mispredicted in three cases of ten.
                mask[i + j] = Float.intBitsToFloat(scaleBits & ((droppedBelow - 1 - draw) >> 31));
            }
        }
        Elementwise.multiply(values, mask, values, n);
    }

    public void backward(float[] gradient, int n) {
        Elementwise.multiply(gradient, mask, gradient, n);
    }
}
