package dev.tensormark.workload.training;

/** Square images of unsigned bytes, one after another, each with the label of its class. */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy.
record Images(byte[] pixels, byte[] labels) {
    static final int SIDE = 28;
    static final int PIXELS = SIDE * SIDE;
    static final int CLASSES = 10;
}
