package dev.tensormark.serve.engine;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.openvino.CompiledModel;
import dev.tensormark.serve.openvino.OpenVinoCore;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** OpenVINO, set up for the latency of one request at a time. */
final class OpenVinoEngine implements Engine {
    private static final String NAME = EngineName.OPENVINO.toString();
    private static final String PRECISION = "INFERENCE_PRECISION_HINT";
    private static final String THREADS = "INFERENCE_NUM_THREADS";
    private static final String FULL_NAME = "FULL_DEVICE_NAME";

    @Override
    public String version() {
        return OpenVinoCore.version();
    }

    @Override
    public List<EngineDevice> devices(String wanted) {
        // A broken temporary folder is a failure, which must not pass for a missing device below.
        String missing = UnavailableException.reasonFrom(this::version);
        if (missing != null) {
            return List.of(new EngineDevice(NAME, null, Settings.CPU, false, missing));
        }
        try (OpenVinoCore core = OpenVinoCore.create()) {
            List<EngineDevice> devices = new ArrayList<>();
            core.availableDevices().forEach(device -> devices.add(describe(core, device)));
            for (String kind : List.of(Settings.CPU, "gpu", "npu")) {
                if (devices.stream().noneMatch(device -> device.device().startsWith(kind))) {
                    String reason = "OpenVINO finds no " + kind.toUpperCase(Locale.ROOT)
                            + " that it supports, or lacks its driver or plugin.";
                    devices.add(new EngineDevice(NAME, version(), kind, false, reason));
                }
            }
            return devices;
        } catch (WorkloadException e) {
            return List.of(new EngineDevice(NAME, null, Settings.CPU, false, String.valueOf(e.getMessage())));
        }
    }

    /** It picks bf16 on an x86 CPU that has it, and f16 on most else. */
    @Override
    public boolean picksF32(String device) {
        if (!device.equals(Settings.CPU) || !SystemUtils.OS_ARCH.matches("amd64|x86_64")) {
            return false;
        }
        try (OpenVinoCore core = OpenVinoCore.create()) {
            return !core.property("CPU", "OPTIMIZATION_CAPABILITIES").contains("BF16");
        }
    }

    private EngineDevice describe(OpenVinoCore core, String device) {
        try {
            return new EngineDevice(NAME, version(), Values.fold(device), true, core.property(device, FULL_NAME));
        } catch (WorkloadException e) {
            return new EngineDevice(NAME, version(), Values.fold(device), false, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Session open(ModelFile model, Settings settings, Buffers buffers, boolean profiled) {
        Map<String, String> properties = properties(settings);
        if (profiled) {
            properties.put("PERF_COUNT", "YES");
        }
        BoundSession session = new BoundSession(
                model, settings, fixedShapes(model.inputs(), buffers.inputShapes(), settings), properties);
        try {
            buffers.bindTo(session);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public EngineRecipe recipe(String file, List<Port> ports, List<Shape> shapes, Settings settings) {
        Map<String, String> properties = properties(settings);
        Map<String, List<Long>> fixed = new LinkedHashMap<>();
        fixedShapes(ports, shapes, settings)
                .forEach((index, shape) -> fixed.put(ports.get(index).name(), shape.sizes()));
        String device = deviceOf(settings);
        List<String> lines = new ArrayList<>();
        fixed.forEach((name, sizes) -> lines.add("Reshape '" + name + "' to " + sizes + "."));
        lines.add("Compile " + file + " for " + device + " with these properties:");
        properties.forEach((key, value) -> lines.add(key + "=" + value));
        return new EngineRecipe(
                new TreeMap<>(Map.of("model", file, "device", device, "properties", properties, "reshape", fixed)),
                lines);
    }

    /** By index, the inputs that must be reshaped before compiling. */
    private static Map<Integer, Shape> fixedShapes(List<Port> ports, List<Shape> shapes, Settings settings) {
        Map<Integer, Shape> fixed = new TreeMap<>();
        for (int i = 0; i < ports.size(); i++) {
            if (settings.sizes().shapes() == ShapeMode.STATIC && !ports.get(i).isFixed()) {
                fixed.put(i, shapes.get(i));
            }
        }
        return fixed;
    }

    private static String deviceOf(Settings settings) {
        return settings.device().toUpperCase(Locale.ROOT);
    }

    private static Map<String, String> properties(Settings settings) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("PERFORMANCE_HINT", "LATENCY");
        if (settings.precision() != Precision.AUTO) {
            properties.put(PRECISION, settings.precision().toString());
        }
        if (settings.device().equals(Settings.CPU)) {
            properties.put(THREADS, String.valueOf(settings.threadCount()));
            if (settings.sharing().sharesCores()) {
                // Each model would pin its threads to the same first cores.
                properties.put("ENABLE_CPU_PINNING", "NO");
            }
        }
        properties.putAll(settings.options().values());
        return properties;
    }

    /** Owns a core and the model compiled on it. A core of its own keeps a cold start from reusing another's work. */
    private static final class BoundSession implements Session {
        private final OpenVinoCore core = OpenVinoCore.create();
        private final Settings settings;
        private final CompiledModel compiled;
        private final ModelFile model;
        private final int outputCount;
        private final @Nullable Tensor[] latest;
        private final List<OutputCopy> copies;
        private boolean hasRun;

        /** Empty where inputs are found by position. */
        private final List<String> inputNames;

        /** For each output and then each input, the buffers that it has had. */
        private final List<IdentityHashMap<Tensor, CompiledModel.Binding>> bindings = new ArrayList<>();

        BoundSession(ModelFile model, Settings settings, Map<Integer, Shape> fixed, Map<String, String> properties) {
            this.settings = settings;
            this.model = model;
            outputCount = model.outputs().size();
            latest = new Tensor[outputCount];
            copies = Stream.generate(OutputCopy::new).limit(outputCount).toList();
            // OpenVINO's ONNX reader drops an input that the graph never uses, which shifts the others' positions.
            inputNames = ModelFile.isIr(model.file())
                    ? List.of()
                    : model.inputs().stream().map(Port::name).toList();
            while (bindings.size() < outputCount + model.inputs().size()) {
                bindings.add(new IdentityHashMap<>());
            }
            try {
                compiled = core.compile(model.file(), inputNames, fixed, deviceOf(settings), properties);
            } catch (RuntimeException e) {
                core.close();
                throw e;
            }
        }

        @Override
        public void bindInput(int index, Tensor values) {
            IdentityHashMap<Tensor, CompiledModel.Binding> known = bindings.get(outputCount + index);
            CompiledModel.Binding binding = known.get(values);
            if (binding == null) {

                binding = inputNames.isEmpty()
                        ? compiled.input(index, values)
                        : compiled.input(inputNames.get(index), values);
                known.put(values, binding);
            }
            binding.bind();
        }

        @Override
        public void releaseInput(int index, Tensor values) {
            CompiledModel.Binding binding = bindings.get(outputCount + index).remove(values);
            if (binding != null) {
                binding.close();
            }
        }

        @Override
        public void bindOutput(int index, Tensor values) {
            CompiledModel.Binding binding = bindings.get(index).get(values);
            if (binding == null) {
                binding = compiled.output(index, values);
                bindings.get(index).put(values, binding);
            }
            binding.bind();
            latest[index] = values;
        }

        /** It keeps one mean over all calls, so the first few cannot be left out. */
        @Override
        public List<NodeTime> nodeTimes(int warmUpCalls) {
            return compiled.profile().stream()
                    .map(node -> new NodeTime(node.name(), node.type(), node.kernel(), node.micros() / 1e6))
                    .toList();
        }

        @Override
        public void run() {
            compiled.infer();
            for (int index = 0; index < outputCount; index++) {
                if (bindings.get(index).isEmpty()) {
                    Tensor own = compiled.peekAt(index);
                    Tensor copy = own == null ? null : copies.get(index).of(own.type(), own.shape(), own.memory());
                    latest[index] = copy;
                    if (!hasRun
                            && copy != null
                            && copy.size() > 0
                            && model.canBind(index)
                            && compiled.hasAFixedSize(index)) {
                        bindOutput(index, copy);
                    }
                }
            }
            hasRun = true;
        }

        @Override
        public @Nullable Tensor output(int index) {
            return latest[index];
        }

        @Override
        public int outputCount() {
            return outputCount;
        }

        @Override
        public Placement placement() {

            String precision = compiled.property(PRECISION);
            // OpenVINO takes the precision as a hint, and quietly picks another where the device lacks it.
            if (settings.precision() != Precision.AUTO
                    && !precision.equals(settings.precision().toString())) {
                throw new UnavailableException("This " + settings.device() + " has no " + settings.precision()
                        + " arithmetic: OpenVINO would compute in " + precision + " instead.");
            }
            return new Placement(
                    Values.fold(compiled.property("EXECUTION_DEVICES")),
                    core.property(deviceOf(settings), FULL_NAME),
                    precision,
                    settings.device().equals(Settings.CPU) ? Integer.valueOf(compiled.property(THREADS)) : null,
                    settings.sizes().shapes());
        }

        @Override
        public void close() {
            compiled.close();
            core.close();
        }
    }
}
