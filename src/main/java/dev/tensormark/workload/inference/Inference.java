package dev.tensormark.workload.inference;

import dev.tensormark.model.check.CheckedModel;
import dev.tensormark.model.check.Lane;
import java.util.Map;

/**
 * One inference case made ready for timed calls. It serves one caller at a time and owns at most one loaded model, which
 * {@link #unload} and {@link #close} release.
 */
public final class Inference implements AutoCloseable {
    final CheckedModel model;
    private final Lane lane;
    private long calls;

    private Inference(CheckedModel model) {
        this.model = model;
        lane = model.lane(0);
    }

    /**
     * Reads the benchmark's parameters and computes the reference answer. No model is loaded yet.
     *
     * @throws BadInputException if a value or the model file is wrong
     * @throws UnavailableException if the case cannot run on this machine
     */
    public static Inference prepare(Map<String, String> params) {
        return new Inference(CheckedModel.prepare(params));
    }

    /** As {@link CheckedModel#load}, with no profiler. */
    public void load() {
        model.load(false);
    }

    /** As {@link CheckedModel#check}. */
    public Map<String, Object> check() {
        return model.check();
    }

    /** Runs the loaded model once, on the next sample and the last call's state, and returns the number of such calls so far. */
    public long call() {
        return call(lane);
    }

    long call(Lane cameras) {
        cameras.call(model.loaded());
        return ++calls;
    }

    public long calls() {
        return calls;
    }

    /** The rows of one call. */
    public int batch() {
        return model.loader().plan().batch();
    }

    /** As {@link CheckedModel#leftMemoryBehind}. */
    public boolean leftMemoryBehind() {
        return model.leftMemoryBehind();
    }

    /** As {@link CheckedModel#bytesOfFurtherSamples}. */
    public long bytesOfFurtherSamples() {
        return model.bytesOfFurtherSamples();
    }

    /** Releases the loaded model, if there is one. It can be loaded again. */
    public void unload() {
        model.unload();
    }

    @Override
    public void close() {
        model.close();
    }

    /** The same case with no model loaded, for another thread. */
    Inference sibling() {
        return new Inference(model.sibling());
    }
}
