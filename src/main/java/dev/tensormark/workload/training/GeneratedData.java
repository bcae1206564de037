package dev.tensormark.workload.training;

import dev.tensormark.workload.training.layer.NativeFloats;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Seeded data for both models. {@code training_models.py} makes the same numbers. */
final class GeneratedData {
    static final int SEQUENCES = 300;
    static final int IMAGES = 60_000;

    private static final long SEED = 2026;

    private GeneratedData() {}

    /** Standard normal sequences. Target k is the sum of inputs k and 5 + (k + 4) mod 5. */
    static Examples sequences() {
        SplittableRandom random = new SplittableRandom(SEED);
        int steps = SEQUENCES * RnnModel.LENGTH;
        int outputs = RnnModel.OUTPUTS;
        float[] x = new float[steps * RnnModel.INPUTS];
        float[] y = new float[steps * outputs];
        for (int i = 0; i < x.length; i++) {
            double radius = Math.sqrt(-2 * Math.log(1 - random.nextDouble()));
            x[i] = (float) (radius * Math.cos(2 * Math.PI * random.nextDouble()));
        }
        for (int i = 0; i < y.length; i++) {
            int start = i / outputs * RnnModel.INPUTS;
            y[i] = x[start + i % outputs] + x[start + outputs + (i + outputs - 1) % outputs];
        }
        Examples examples = new Examples(new NativeFloats(x.length), new NativeFloats(y.length), SEQUENCES);
        examples.inputs().write(0, x, x.length);
        examples.targets().write(0, y, y.length);
        return examples;
    }

    /**
     * A fifth of the pixels are lit, as in MNIST, and more often where the class's pattern is. One label in ten is random,
     * so that the loss never reaches zero.
     */
    static Images images(int count) {
        SplittableRandom random = new SplittableRandom(SEED);
        int[] litBelow = new int[Images.CLASSES * Images.PIXELS];
        Arrays.setAll(litBelow, i -> random.nextDouble() < 0.2 ? 128 : 32);
        Images images = new Images(new byte[count * Images.PIXELS], new byte[count]);
        for (int row = 0; row < count; row++) {
            int kind = (int) (random.nextDouble() * Images.CLASSES);
            int wrongLabel = (int) (random.nextDouble() * 10 * Images.CLASSES);
            images.labels()[row] = (byte) (wrongLabel < Images.CLASSES ? wrongLabel : kind);
            for (int i = 0; i < Images.PIXELS; i++) {
                int bits = (int) random.nextLong();
                int lit = ((bits & 0xff) - litBelow[kind * Images.PIXELS + i]) >> 31;
                images.pixels()[row * Images.PIXELS + i] = (byte) (lit & (bits >> 8));
            }
        }
        return images;
    }
}
