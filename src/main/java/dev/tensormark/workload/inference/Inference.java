package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.tensormark.workload.OutputFinding;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.facts.Facts;
import dev.tensormark.workload.facts.InferenceFacts;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.engine.OnnxRuntimeEngine;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.model.BuiltInModel;
import dev.tensormark.workload.inference.model.Looseness;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One inference case made ready: the model, its inputs, preallocated outputs and the reference answer. It serves one
 * caller at a time and owns at most one loaded model, which {@link #unload} and {@link #close} release.
 */
public final class Inference implements AutoCloseable {
    private final InferenceCase settings;
    private final Engine engine;
    private final ModelFile model;
    private final InputPlan plan;
    private final List<Tensor> inputs;
    private final Map<Integer, Tensor> reference;
    private final Map<Integer, Tensor> outputs = new TreeMap<>();
    private Engine.@Nullable Session session;
    private long calls;
    private long loadNanos;

    private Inference(ModelFile model, InputPlan plan, List<Tensor> inputs, Map<Integer, Tensor> reference) {
        this.model = model;
        this.plan = plan;
        this.inputs = inputs;
        this.reference = reference;
        settings = plan.settings();
        engine = Engine.of(settings.engine());
        // A size that follows the data cannot be known beforehand in real use either.
        reference.forEach((index, expected) -> {
            if (model.canBind(index)
                    && expected.size() > 0
                    && expected.type() == model.outputs().get(index).type()) {
                outputs.put(index, Tensor.allocate(expected.type(), expected.shape()));
            }
        });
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
        ModelFile model = ModelFile.read(requireNonNullElseGet(settings.modelFile(), () -> BuiltInModel.FILE))
                .withoutLinks();
        InputPlan plan = InputPlan.of(model.inputs(), model.tableRows(), settings, MetricGan.USUAL_BATCH);
        UnavailableException.throwIfAny(InferencePreflight.obstacle(
                settings, model.inputs(), Engine.of(settings.engine()).devices(settings.device())));
        List<Tensor> inputs = plan.makeTensors();
        return new Inference(model, plan, inputs, reference(model, settings, inputs));
    }

    /**
     * Reads the model file, compiles it and binds the buffers.
     *
     * @throws UnavailableException if the engine cannot load a user's model
     */
    public void load() {
        if (session != null) {
            throw new IllegalStateException("A model is already loaded.");
        }
        long start = System.nanoTime();
        try {
            session = engine.open(model, settings, inputs, outputs);
        } catch (WorkloadException e) {
            // Every CPU runs the built-in model, but an accelerator may lack an operator or a precision.
            throw settings.modelFile() == null && settings.device().equals(InferenceCase.CPU)
                    ? e
                    : new UnavailableException(String.valueOf(e.getMessage()));
        }
        loadNanos = System.nanoTime() - start;
    }

    /** Runs the loaded model once, and returns the number of such calls so far. */
    public long call() {
        loaded().run();
        return ++calls;
    }

    public long calls() {
        return calls;
    }

    /** The cameras that one call serves. */
    public int batch() {
        return requireNonNull(settings.batch());
    }

    /**
     * Makes the loaded model's first call, and checks its answer against ONNX Runtime's CPU f32 result.
     *
     * @return facts for the report: what the check found, the device, precision and threads really in use, and the times
     *     of loading and of this call
     * @throws WorkloadException if the model does not run, or the built-in model's answer is wrong
     * @throws UnavailableException if the engine does not compute in the precision asked for
     */
    public Map<String, Object> check() {
        return Facts.toMap(checked());
    }

    InferenceFacts checked() {
        Engine.Placement placement = loaded().placement();
        String precision = Stream.concat(Stream.of(placement.precision()), model.ownPrecisions().stream())
                .distinct()
                .collect(joining("+"));
        long start = System.nanoTime();
        loaded().run();
        long firstCallNanos = System.nanoTime() - start;
        // An output that the engine writes only once, or never, must not pass for a right one.
        outputs.values().forEach(output -> output.fill(() -> Double.NaN));
        boolean fullPrecision = precision.equals(Precision.F32.toString());
        Map<Integer, Tensor> actual = loaded().runAndRead();
        Map<Integer, Looseness> excused = excused(actual, fullPrecision);
        Map<Integer, Tensor> binding = new TreeMap<>(reference);
        binding.keySet().removeAll(excused.keySet());
        OutputCheck check = OutputCheck.of(binding, actual, fullPrecision);
        if (settings.modelFile() == null) {
            check.requireAgreement();
        }
        // At reduced precision, a deviation that leaves outputs out would vouch for too much.
        boolean compared = (fullPrecision || excused.isEmpty())
                && check.finding() != OutputFinding.UNCHECKED
                && Double.isFinite(check.relative());
        return new InferenceFacts(
                engine.version(),
                placement.device(),
                placement.deviceName(),
                precision,
                placement.shapes().toString(),
                placement.threads(),
                settings.modelFile() == null ? "untrained" : "from file",
                model.sha256(),
                plan.describe(),
                plan.sha256().get(),
                check.finding(),
                excused.isEmpty() ? null : describe(excused),
                compared ? check.deviation() : null,
                compared ? check.relative() : null,
                loadNanos / 1e9,
                firstCallNanos / 1e9);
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

    /** The same case with buffers of its own and no model loaded, for another thread. */
    Inference sibling() {
        return new Inference(model, plan, plan.makeTensors(), reference);
    }

    /** Empty where ONNX Runtime cannot give it, which need not stop another engine. */
    private static Map<Integer, Tensor> reference(ModelFile model, InferenceCase settings, List<Tensor> inputs) {
        try {
            return ModelFile.isIr(model.file())
                    ? Map.of()
                    : new OnnxRuntimeEngine().reference(model, inputs, settings.threadCount());
        } catch (UnavailableException | WorkloadException e) {
            if (settings.engine() == EngineName.ONNXRUNTIME || settings.modelFile() == null) {
                throw e;
            }
            return Map.of();
        }
    }

    /** The outputs that are random, and those that differ where a tie can explain it. */
    private Map<Integer, Looseness> excused(Map<Integer, Tensor> actual, boolean fullPrecision) {
        Map<Integer, Looseness> excused = new TreeMap<>();
        actual.forEach((index, output) -> {
            Looseness looseness = model.looseness().get(index);
            if (looseness == Looseness.RANDOM
                    || (looseness == Looseness.TIES
                            && OutputCheck.of(reference, Map.of(index, output), fullPrecision)
                                            .finding()
                                    == OutputFinding.DIFFERS)) {
                excused.put(index, looseness);
            }
        });
        return excused;
    }

    private String describe(Map<Integer, Looseness> excused) {
        return excused.entrySet().stream()
                .map(output ->
                        "The output '" + model.outputs().get(output.getKey()).name()
                                + (output.getValue() == Looseness.RANDOM
                                        ? "' is random and was not checked."
                                        : "' differs, as it may where TopK meets a tie, and was not checked."))
                .collect(joining(" "));
    }

    private Engine.Session loaded() {
        if (session == null) {
            throw new IllegalStateException("No model is loaded.");
        }
        return session;
    }
}
