package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.Preflight;
import dev.tensormark.workload.UserPaths;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.engine.EngineDevice;
import dev.tensormark.workload.inference.engine.OnnxRuntimeEngine;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.input.ShapeMode;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Checks inference cases against the model file and this machine's devices, without running the model. */
public final class InferencePreflight implements Preflight {
    private final Map<Path, ModelFile> models = new HashMap<>();
    private final Map<String, InputPlan> plansByInputs = new HashMap<>();
    private final Map<List<Object>, List<EngineDevice>> devices = new HashMap<>();

    public InferencePreflight() {}

    /** A batch that nobody chose stays only if the model leaves it free, and such a shape is worked out anew. */
    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        InferenceCase parsed = InferenceCase.parse(params);
        InferenceCase loose = parsed.sized(
                chosen.contains("batch") ? parsed.batch() : null, chosen.contains("shape") ? parsed.shape() : null);
        return plan(loose, requireNonNullElse(parsed.batch(), MetricGan.USUAL_BATCH))
                .settings()
                .toParams();
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return plan(InferenceCase.parse(params), MetricGan.USUAL_BATCH)
                .settings()
                .toParams();
    }

    @Override
    public Map<String, String> checkSingle(Map<String, String> params) {
        Map<String, String> normal = normalize(params);
        InferenceCase.parse(normal).checkOneDevice();
        return normal;
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        InferenceCase parsed = InferenceCase.parse(params);
        List<EngineDevice> known = devices(parsed.engine(), parsed.device());
        return devicesFor(parsed, known).stream()
                .map(parsed::on)
                .map(one -> new Candidate(one.toParams(), obstacle(one, inputsOf(one), known)))
                .toList();
    }

    @Override
    public Set<String> requirableNames() {
        Set<String> names = new LinkedHashSet<>();
        Stream.of(EngineName.values()).forEach(engine -> names.add(engine.toString()));
        names.addAll(InferenceCase.DEVICE_KINDS);
        return names;
    }

    @Override
    public Map<String, String> libraryVersions() {
        Map<String, String> versions = new TreeMap<>();
        // ONNX Runtime gives the reference answer, whichever engine is timed.
        devices(EngineName.ONNXRUNTIME, InferenceCase.CPU);
        devices.values().stream().flatMap(List::stream).forEach(device -> {
            if (device.version() != null) {
                versions.put(device.engine(), device.version());
            }
        });
        return versions;
    }

    @Override
    public Map<String, String> fileDigests() {
        Map<String, String> digests = new TreeMap<>();
        models.forEach((file, model) -> digests.put(UserPaths.withoutHome(file.toString()), model.sha256()));
        plansByInputs.forEach((inputs, plan) ->
                Optional.ofNullable(plan.sha256().get()).ifPresent(digest -> digests.put(inputs, digest)));
        return digests;
    }

    /** Why the case cannot run with these devices, or null if nothing is known to stop it. */
    static @Nullable String obstacle(InferenceCase settings, List<Port> inputs, List<EngineDevice> known) {
        String wanted = settings.device();
        // Where a machine has several of a kind, they are numbered and the bare name means the first.
        Optional<EngineDevice> found = known.stream()
                .filter(device -> device.device().equals(wanted)
                        || device.device().equals(wanted + ".0")
                        || wanted.equals(device.device() + ".0")
                        || device.version() == null)
                .findFirst();
        if (found.isEmpty()) {
            return settings.engine() + " has no device " + wanted + " here. The devices command lists those it has.";
        }
        if (!found.get().available()) {
            return found.get().description();
        }
        if (settings.engine() == EngineName.ONNXRUNTIME
                && settings.modelFile() != null
                && ModelFile.isIr(settings.modelFile())) {
            return "ONNX Runtime cannot read OpenVINO's IR format.";
        }
        if (settings.engine() == EngineName.ONNXRUNTIME && !OnnxRuntimeEngine.supports(settings.precision())) {
            return "ONNX Runtime computes in the model's own types and has no " + settings.precision() + " setting.";
        }
        if (settings.engine() == EngineName.ONNXRUNTIME
                && inputs.stream()
                        .anyMatch(input -> input.axes() != null && input.axes().contains(Port.Axis.ZERO_FOR_FREE))) {
            return "The model's batch axis is written as 0, which ONNX Runtime takes as empty and not as free. Export it with a name for that axis (dim_param).";
        }
        if (wanted.startsWith("npu")
                && (settings.precision() == Precision.F32 || settings.precision() == Precision.BF16)) {
            return "An NPU has no " + settings.precision() + " arithmetic. Use -p precision=f16 or auto.";
        }
        if (wanted.startsWith("npu") && settings.shapes() == ShapeMode.DYNAMIC) {
            return "An NPU needs fixed sizes. Use -p shapes=static.";
        }
        if (settings.shapes() == ShapeMode.DYNAMIC && inputs.stream().allMatch(Port::isFixed)) {
            return "The model's inputs have a fixed size, so there is no dynamic form of it to time.";
        }
        return null;
    }

    private static List<String> devicesFor(InferenceCase settings, List<EngineDevice> known) {
        if (!settings.device().equals(InferenceCase.ALL_DEVICES)) {
            return List.of(settings.device());
        }
        List<String> usable = known.stream()
                .filter(EngineDevice::available)
                .map(EngineDevice::device)
                .toList();
        // An engine with no device still gets a row, which says why.
        return usable.isEmpty() ? List.of(InferenceCase.CPU) : usable;
    }

    private List<EngineDevice> devices(EngineName engine, String wanted) {
        return devices.computeIfAbsent(
                List.of(engine, wanted), key -> Engine.of(engine).devices(wanted));
    }

    private InputPlan plan(InferenceCase settings, int usualBatch) {
        Path file = settings.modelFile();
        InputPlan plan = InputPlan.of(
                inputsOf(settings), file == null ? Map.of() : model(file).tableRows(), settings, usualBatch);
        plansByInputs.put(settings.inputs(), plan);
        return plan;
    }

    private List<Port> inputsOf(InferenceCase settings) {
        Path file = settings.modelFile();
        return file == null ? List.of(MetricGan.INPUT) : model(file).inputs();
    }

    private ModelFile model(Path file) {
        return models.computeIfAbsent(file, ModelFile::read);
    }

    /** The weights are held as read, as compiled and as the reference has them. */
    @Override
    @API(status = INTERNAL)
    public long guessBytes(Map<String, String> params) {
        Path file = InferenceCase.parse(params).modelFile();
        return Preflight.super.guessBytes(params)
                + (file == null ? 0 : 4 * model(file).bytes());
    }

    @Override
    @API(status = INTERNAL)
    public boolean timesItsSetUp() {
        return true;
    }

    @Override
    @API(status = INTERNAL)
    public Map<String, String> spellOut(Map<String, String> params) {
        InferenceCase parsed = InferenceCase.parse(params);
        Map<String, String> spelt = new TreeMap<>(params);
        if (parsed.precision() == Precision.AUTO && Engine.of(parsed.engine()).picksF32(parsed.device())) {
            spelt.put("precision", Precision.F32.toString());
        }
        return spelt;
    }
}
