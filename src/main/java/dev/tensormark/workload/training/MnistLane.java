package dev.tensormark.workload.training;

import static dev.tensormark.workload.training.Images.CLASSES;
import static dev.tensormark.workload.training.Images.PIXELS;
import static dev.tensormark.workload.training.MnistModel.DROPPED;
import static dev.tensormark.workload.training.MnistModel.UNITS;

import dev.tensormark.workload.training.layer.BatchNorm;
import dev.tensormark.workload.training.layer.Bias;
import dev.tensormark.workload.training.layer.Dropout;
import dev.tensormark.workload.training.layer.Elementwise;
import dev.tensormark.workload.training.layer.Linear;
import dev.tensormark.workload.training.layer.NativeFloats;
import dev.tensormark.workload.training.layer.Store;
import org.bytedeco.javacpp.FloatPointer;
import org.jspecify.annotations.Nullable;

/** One thread's share of the hidden units of the {@link MnistModel}, from the pixels to their part of the logits. */
final class MnistLane {
    private final int firstUnit;
    private final int units;
    private final Linear hidden;
    private final Bias bias;
    private final BatchNorm norm;
    private final Dropout dropout;
    private final Linear classifier;
    private final NativeFloats classifierInput;
    private final float[] activations;
    private final float[] features;
    private final float[] logits;
    private @Nullable NativeFloats source;
    private FloatPointer images = new FloatPointer();

    /** The first values of the whole model's two layers, output by output as PyTorch holds them. */
    @SuppressWarnings("ArrayRecordComponent") // Only read, and never compared.
    record Start(float[] hidden, float[] bias, float[] classifier) {}

    MnistLane(Store store, Start start, int firstUnit, int units, int maxRows) {
        this.firstUnit = firstUnit;
        this.units = units;
        hidden = new Linear(
                store, PIXELS, units, maxRows, (pixel, unit) -> start.hidden[(firstUnit + unit) * PIXELS + pixel]);
        bias = new Bias(store.parameter(units, unit -> start.bias[firstUnit + unit]), maxRows);
        norm = new BatchNorm(store, units, maxRows);
        dropout = new Dropout(DROPPED, units, maxRows);
        classifier = new Linear(
                store, units, CLASSES, maxRows, (unit, label) -> start.classifier[label * UNITS + firstUnit + unit]);
        classifierInput = store.floats(maxRows * units);
        activations = new float[maxRows * units];
        features = new float[maxRows * units];
        logits = new float[maxRows * CLASSES];
    }

    /** @param draws the random bits for the whole layer's dropout, or null when not training */
    void forward(NativeFloats allImages, int first, int rows, long @Nullable [] draws) {
        if (allImages != source) {
            source = allImages;
            images = source.ownPointer();
        }
        images.position((long) first * PIXELS);
        hidden.forward(images, rows, activations);
        bias.forward(activations, rows);
        Elementwise.tanh(activations, activations, rows * units);
        norm.forward(activations, rows, draws != null, features);
        if (draws != null) {
            dropout.forward(
                    features, rows, draws, firstUnit / Dropout.DRAWS_IN_A_LONG, UNITS / Dropout.DRAWS_IN_A_LONG);
        }
        classifierInput.write(0, features, rows * units);
        classifier.forward(classifierInput.at(0), rows, logits);
    }

    void addLogitsTo(float[] sums, int rows) {
        Elementwise.add(logits, sums, rows * CLASSES);
    }

    void backward(int rows, float[] logitGradient) {
        int n = rows * units;
        classifier.backward(classifierInput.at(0), rows, logitGradient);
        classifier.inputGradient(rows, classifierInput.at(0));
        classifierInput.read(0, features, n);
        dropout.backward(features, n);
        norm.backward(features, rows);
        Elementwise.throughTanh(features, activations, n);
        bias.backward(features, rows);
        hidden.backward(images, rows, features);
    }
}
