package dev.tensormark.workload.training;

import dev.tensormark.workload.training.layer.NativeFloats;

/** A data set in ND4J arrays, example after example. An image's target is its label. */
record Examples(NativeFloats inputs, NativeFloats targets, int count) implements AutoCloseable {
    /** As in the script, a pixel is its value less 0.5, and is not scaled. */
    static Examples of(Images images) {
        int count = images.labels().length;
        Examples examples = new Examples(new NativeFloats(count * Images.PIXELS), new NativeFloats(count), count);
        float[] image = new float[Images.PIXELS];
        float[] labels = new float[count];
        for (int row = 0; row < count; row++) {
            for (int i = 0; i < image.length; i++) {
                image[i] = Byte.toUnsignedInt(images.pixels()[row * image.length + i]) - 0.5f;
            }
            examples.inputs.write(row * image.length, image, image.length);
            labels[row] = images.labels()[row];
        }
        examples.targets.write(0, labels, count);
        return examples;
    }

    int batches(int batchRows) {
        return (count - 1) / batchRows + 1;
    }

    int rowsIn(int batch, int batchRows) {
        return Math.min(batchRows, count - batch * batchRows);
    }

    @Override
    public void close() {
        inputs.close();
        targets.close();
    }
}
