package dev.tensormark.workload.training.images;

/** Square images of unsigned bytes, one after another, each with the label of its class. */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy.
public record Images(byte[] pixels, byte[] labels) {
    public static final int SIDE = 28;
    public static final int PIXELS = SIDE * SIDE;
    public static final int CLASSES = 10;
}
