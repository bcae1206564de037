package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One inference case made ready: the model, its inputs, preallocated outputs and the reference answer. It serves one
 * caller at a time and owns at most one loaded model, which {@link #unload} and {@link #close} release.
 */
public final class Inference implements AutoCloseable {
    private final Subject subject;
    private final InferenceCase settings;
    private final Engine engine;
    private final Feed feed;
    private final Map<Integer, Tensor> outputs = new TreeMap<>();
    private Lane lane;
    private Engine.@Nullable Session session;
    private long calls;
    private long loadNanos;

    private Inference(Subject subject, Feed feed) {
        this.subject = subject;
        this.feed = feed;
        settings = subject.plan().settings();
        engine = Engine.of(settings.engine());
        lane = new Lane(feed, 0);
        subject.layout().forEach((index, like) -> outputs.put(index, Tensor.allocate(like.type(), like.shape())));
    }

    /**
     * Reads the benchmark's parameters and computes the reference answer. No model is loaded yet.
     *
     * @throws BadInputException if a value or the model file is wrong
     * @throws UnavailableException if the case cannot run on this machine
     */
    public static Inference prepare(Map<String, String> params) {
        Subject subject = Subject.of(InferenceCase.parse(params));
        return new Inference(subject, subject.feed());
    }

    /**
     * Reads the model file, compiles it and binds the buffers.
     *
     * @throws UnavailableException if the engine cannot load a user's model
     */
    public void load() {
        load(false);
    }

    void load(boolean profiled) {
        if (session != null) {
            throw new IllegalStateException("A model is already loaded.");
        }
        long start = System.nanoTime();
        try {
            session = engine.open(subject.loaded(), settings, new Engine.Buffers(feed.first(), outputs), profiled);
        } catch (WorkloadException e) {
            // Every CPU runs the built-in model, but an accelerator may lack an operator or a precision.
            throw settings.modelFile() == null && settings.device().equals(InferenceCase.CPU)
                    ? e
                    : new UnavailableException(String.valueOf(e.getMessage()));
        }
        loadNanos = System.nanoTime() - start;
    }

    /** Runs the loaded model once, on the next sample and the last call's state, and returns the number of such calls so far. */
    public long call() {
        return call(lane);
    }

    long call(Lane cameras) {
        cameras.bindNext(loaded());
        loaded().run();
        return ++calls;
    }

    /** The outputs hold until the next call. */
    Map<Integer, Tensor> callAndRead() {
        // An output that the engine writes only once, or never, must not pass for a right one.
        outputs.values().forEach(output -> output.fill(() -> Double.NaN));
        lane.bindNext(loaded());
        return loaded().runAndRead();
    }

    public long calls() {
        return calls;
    }

    /** The cameras that one call serves. */
    public int batch() {
        return requireNonNull(settings.batch());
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
        Engine.Placement placement = loaded().placement();
        lane.bindNext(loaded());
        long start = System.nanoTime();
        loaded().run();
        long firstCallNanos = System.nanoTime() - start;
        lane = new Lane(feed, 0);
        Map<Integer, OutputError> errors = new TreeMap<>();
        for (int call = 0; call < feed.calls(); call++) {
            OutputError.addAll(errors, subject.answer(call), callAndRead());
        }
        return new Findings(subject, placement, errors)
                .toFacts(engine.version(), loadNanos / 1e9, firstCallNanos / 1e9);
    }

    /** What the further samples and their answers take, which is the check's memory and not the model's. */
    public long bytesOfFurtherSamples() {
        return Stream.concat(
                        feed.samples().stream()
                                .flatMap(samples -> samples.stream().skip(1)),
                        subject.answers().stream().skip(1).flatMap(answer -> answer.values().stream()))
                .mapToLong(tensor -> tensor.memory().capacity())
                .sum();
    }

    /** Releases the loaded model, if there is one. It can be loaded again. */
    public void unload() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public void close() {
        unload();
    }

    /** The same case with no model loaded, for another thread. It has buffers of its own, but many samples are shared. */
    Inference sibling() {
        return new Inference(subject, subject.plan().readsFiles() ? feed : Feed.of(subject.plan(), subject.model()));
    }

    Subject subject() {
        return subject;
    }

    Engine.Session loaded() {
        if (session == null) {
            throw new IllegalStateException("No model is loaded.");
        }
        return session;
    }
}
