package dev.tensormark.workload.inference;

import static java.util.stream.Collectors.joining;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One inference case made ready: the model, a seeded input, preallocated outputs and the reference answer. It serves
 * one caller at a time and owns at most one loaded model, which {@link #unload} and {@link #close} release.
 */
public final class Inference implements AutoCloseable {
    private static final long INPUT_SEED = 14;

    private final InferenceCase settings;
    private final Engine engine;
    private final OnnxModel model;
    private final Tensor input;
    private final List<Tensor> reference;
    private final List<Tensor> outputs;
    private Engine.@Nullable Session session;

    private Inference(InferenceCase settings, OnnxModel model) {
        this.settings = settings;
        this.model = model;
        engine = settings.engine().create();
        model.input().checkFits(settings);
        UnavailableException.throwIfAny(InferencePreflight.obstacle(settings, model.input(), engine.devices()));
        input = Tensor.standardNormal(settings.inputShape(), INPUT_SEED);
        reference = new OnnxRuntimeEngine().reference(model, input, settings.threadCount());
        outputs = reference.stream()
                .map(expected -> Tensor.allocate(expected.shape()))
                .toList();
    }

    /**
     * Reads the benchmark's parameters and computes the reference answer. No model is loaded yet.
     *
     * @throws BadInputException if a value or the model file is wrong
     * @throws UnavailableException if the case cannot run on this machine
     */
    public static Inference prepare(Map<String, String> params) {
        InferenceCase settings = InferenceCase.parse(params);
        settings.checkOneDevice();
        Path file = settings.modelFile();
        return new Inference(settings, OnnxModel.read(file == null ? BuiltInModel.FILE : file));
    }

    /** Reads the model file, compiles it and binds the buffers. */
    public void load() {
        if (session != null) {
            throw new IllegalStateException("A model is already loaded.");
        }
        session = engine.open(model, settings, input, outputs);
    }

    /** Runs the loaded model once, and returns the buffer of its first output, which the next call overwrites. */
    public FloatBuffer call() {
        loaded().run();
        return outputs.get(0).values();
    }

    /**
     * Runs the loaded model once and checks its answer against ONNX Runtime's CPU f32 result.
     *
     * @return facts for the report: the largest deviation, and the device, precision and threads really in use
     * @throws WorkloadException if the answer is wrong
     * @throws UnavailableException if the engine does not compute in the precision asked for
     */
    public Map<String, Object> check() {
        Engine.Placement placement = loaded().placement();
        String precision = Stream.concat(Stream.of(placement.precision()), model.ownPrecisions().stream())
                .distinct()
                .collect(joining("+"));
        // An output that the engine never wrote must not pass for a right one.
        outputs.forEach(output -> output.fill(Float.NaN));
        loaded().run();
        double deviation = OutputCheck.largestDeviation(reference, outputs, precision.equals(Precision.F32.toString()));

        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("engineVersion", engine.version());
        facts.put("device", placement.device());
        facts.put("deviceName", placement.deviceName());
        facts.put("precision", precision);
        facts.put("shapes", placement.shapes().toString());
        if (placement.threads() != null) {
            facts.put("threads", placement.threads());
        }
        facts.put("weights", settings.modelFile() == null ? "untrained" : "from file");
        facts.put("modelSha256", model.sha256());
        facts.put("maxDeviation", deviation);
        return facts;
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

    private Engine.Session loaded() {
        if (session == null) {
            throw new IllegalStateException("No model is loaded.");
        }
        return session;
    }

    /** Written on first use, once a process, so that engines load it from disk as they would a user's model. */
    private static final class BuiltInModel {
        static final Path FILE = write();

        private static Path write() {
            try {
                Path file = Files.createTempFile(MetricGan.NAME, ".onnx");
                file.toFile().deleteOnExit();
                return Files.write(file, MetricGan.toOnnx());
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write the built-in model to the temporary folder", e);
            }
        }
    }
}
