package dev.tensormark.model.check;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.model.sample.Feed;
import dev.tensormark.serve.Loader;
import dev.tensormark.serve.Model;
import dev.tensormark.serve.Request;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import dev.tensormark.serve.input.Input;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One inference case made ready: the model, its inputs, preallocated outputs and the reference answer. It serves one
 * caller at a time and owns at most one loaded model, which {@link #unload} and {@link #close} release.
 */
public final class CheckedModel implements AutoCloseable {
    /** The check keeps figures for each index of an axis, which from this length up take megabytes. */
    private static final int LONG_AXIS = 1 << 14;

    private final Subject subject;
    private final Settings settings;
    private final Feed feed;
    private final Feed timed;
    private final Map<Integer, Tensor> outputs = new TreeMap<>();

    private @Nullable Model model;

    private long loadNanos;
    private boolean ranTheReference;

    private CheckedModel(Subject subject, Feed feed) {
        this.subject = subject;
        this.feed = feed;
        settings = subject.plan().settings();
        timed = feed.resident();

        subject.layout()
                .forEach((index, shape) -> outputs.put(
                        index,
                        Tensor.allocate(
                                requireNonNull(
                                        subject.model().outputs().get(index).type()),
                                shape)));
    }

    /**
     * Reads the benchmark's parameters and computes the reference answer. No model is loaded yet.
     *
     * @throws BadInputException if a value or the model file is wrong
     * @throws UnavailableException if the case cannot run on this machine
     */
    public static CheckedModel prepare(Map<String, String> params) {
        Subject subject = Subject.of(InferenceCase.parse(params));
        return new CheckedModel(subject, subject.feed());
    }

    /**
     * Reads the model file, compiles it and binds the buffers.
     *
     * @throws UnavailableException if the engine cannot load a user's model
     */
    public void load(boolean profiled) {
        if (model != null) {
            throw new IllegalStateException("A model is already loaded.");
        }
        long start = System.nanoTime();
        try {
            model = subject.loader().open(new Engine.Buffers(feed.first(), outputs), profiled);
        } catch (WorkloadException e) {
            // Every CPU runs the built-in model, but an accelerator may lack an operator or a precision.
            throw settings.modelFile() == null && settings.device().equals(Settings.CPU)
                    ? e
                    : new UnavailableException(String.valueOf(e.getMessage()));
        }
        loadNanos = System.nanoTime() - start;
    }

    /** A lane that goes through all the samples, and not only through those in memory. */
    public Lane wholeLane() {
        return new Lane(subject, feed, 0);
    }

    /** A lane for timed calls. */
    public Lane lane(int start) {
        return new Lane(subject, timed, start);
    }

    /** The outputs hold until the next call. */
    public Map<Integer, Value> callAndRead(Lane cameras) {
        // An output that the engine writes only once, or never, must not pass for a right one.
        outputs.values().forEach(output -> output.fill(() -> Double.NaN));
        session().readEveryType(true);
        cameras.call(loaded());
        session().readEveryType(false);
        return session().values();
    }

    public Loader loader() {
        return subject.loader();
    }

    /** The first row of the first sample, for a model whose batch is its inputs' first axis. */
    public Request firstRow() {
        Request request = new Request();
        List<Input> inputs = subject.plan().inputs();
        for (int index = 0; index < inputs.size(); index++) {
            Tensor values = feed.at(index, 0);
            float[] row = new float
                    [values.size()
                            / (inputs.get(index).batch().exists()
                                    ? subject.plan().batch()
                                    : 1)];
            for (int i = 0; i < row.length; i++) {
                row[i] = (float) values.get(i);
            }
            request.with(inputs.get(index).name(), row);
        }
        return request;
    }

    /** Empty unless the model is given texts. */
    public List<String> texts() {
        return subject.samples().texts();
    }

    /**
     * Makes the loaded model's first call, and checks its answers to every sample against the reference's CPU f32 result.
     *
     * @return facts for the report: what the check found, the device, precision and threads really in use, and the times
     *     of loading and of the first call
     * @throws WorkloadException if the model does not run, or the built-in model's answer is wrong
     * @throws UnavailableException if the engine does not compute in the precision asked for
     */
    public Map<String, Object> check() {
        Engine.Placement placement = session().placement();
        Lane lane = lane(0);
        long start = System.nanoTime();
        lane.call(loaded());
        long firstCallNanos = System.nanoTime() - start;

        OutputCheck check = new OutputCheck(this);
        List<OutputFacts> found = check.run(placement.precision().equals(Precision.F32.toString()));
        ranTheReference = check.ranTheReference();
        return new Findings(subject, placement, found)
                .toFacts(Engine.of(settings.engine()).version(), loadNanos / 1e9, firstCallNanos / 1e9);
    }

    /** Whether making it ready or checking it has left samples, figures or a second model behind, which are not this model's memory. */
    public boolean leftMemoryBehind() {
        return ranTheReference
                || bytesOfFurtherSamples() > 0
                || outputs.values().stream()
                        .anyMatch(output -> output.shape().sizes().stream().anyMatch(size -> size > LONG_AXIS));
    }

    /** What the further samples take, which is the benchmark's memory and not the model's. */
    public long bytesOfFurtherSamples() {
        return timed.samples().stream()
                .flatMap(samples -> samples.stream().skip(1))
                .mapToLong(tensor -> tensor.memory().capacity())
                .sum();
    }

    /** Releases the loaded model, if there is one. It can be loaded again. */
    public void unload() {
        if (model != null) {
            model.close();
            model = null;
        }
    }

    @Override
    public void close() {
        unload();
        subject.close();
    }

    /** The same case with no model loaded, for another thread. It has buffers of its own, but many samples are shared. */
    public CheckedModel sibling() {
        return new CheckedModel(
                subject, subject.samples().readsFiles() ? feed : Feed.of(subject.samples(), subject.model()));
    }

    Subject subject() {
        return subject;
    }

    public Engine.Session session() {
        return Loader.sessionOf(loaded());
    }

    public Model loaded() {
        if (model == null) {
            throw new IllegalStateException("No model is loaded.");
        }
        return model;
    }
}
