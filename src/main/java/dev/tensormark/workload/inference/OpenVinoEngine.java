package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.workload.Shape;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.Values;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.inference.openvino.CompiledModel;
import dev.tensormark.workload.inference.openvino.OpenVinoCore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    public List<EngineDevice> devices() {
        try (OpenVinoCore core = OpenVinoCore.create()) {
            List<EngineDevice> devices = new ArrayList<>();
            core.availableDevices().forEach(device -> devices.add(describe(core, device)));
            for (String kind : List.of(InferenceCase.CPU, "gpu", "npu")) {
                if (devices.stream().noneMatch(device -> device.device().startsWith(kind))) {
                    String reason = "OpenVINO finds no " + kind.toUpperCase(Locale.ROOT)
                            + " that it supports, or lacks its driver or plugin.";
                    devices.add(new EngineDevice(NAME, version(), kind, false, reason));
                }
            }
            return devices;
        } catch (UnavailableException | WorkloadException e) {
            return List.of(new EngineDevice(NAME, null, InferenceCase.CPU, false, String.valueOf(e.getMessage())));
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
    public Session open(OnnxModel model, InferenceCase settings, Tensor input, List<Tensor> outputs) {
        BoundSession session = new BoundSession(OpenVinoCore.create(), settings);
        try {
            session.bind(model, input, outputs);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Owns a core and the model compiled on it. A core of its own keeps a cold start from reusing another's work. */
    private static final class BoundSession implements Session {
        private final OpenVinoCore core;
        private final InferenceCase settings;
        private @Nullable CompiledModel compiled;

        BoundSession(OpenVinoCore core, InferenceCase settings) {
            this.core = core;
            this.settings = settings;
        }

        void bind(OnnxModel model, Tensor input, List<Tensor> outputs) {
            Map<String, String> properties = new LinkedHashMap<>();
            properties.put("PERFORMANCE_HINT", "LATENCY");
            if (settings.precision() != Precision.AUTO) {
                properties.put(PRECISION, settings.precision().toString());
            }
            if (onCpu()) {
                properties.put(THREADS, String.valueOf(settings.threadCount()));
            }
            Shape fixed = settings.shapes() == ShapeMode.STATIC ? input.shape() : null;
            compiled = core.compile(model.file(), fixed, device(), properties);
            compiled.bindInput(0, input.shape(), input.values());
            for (int i = 0; i < outputs.size(); i++) {
                compiled.bindOutput(i, outputs.get(i).shape(), outputs.get(i).values());
            }
        }

        @Override
        public void run() {
            requireNonNull(compiled).infer();
        }

        @Override
        public Placement placement() {
            CompiledModel model = requireNonNull(compiled);
            String precision = model.property(PRECISION);
            // OpenVINO takes the precision as a hint, and quietly picks another where the device lacks it.
            if (settings.precision() != Precision.AUTO
                    && !precision.equals(settings.precision().toString())) {
                throw new UnavailableException("This " + settings.device() + " has no " + settings.precision()
                        + " arithmetic: OpenVINO would compute in " + precision + " instead.");
            }
            return new Placement(
                    Values.fold(model.property("EXECUTION_DEVICES")),
                    core.property(device(), FULL_NAME),
                    precision,
                    onCpu() ? Integer.valueOf(model.property(THREADS)) : null,
                    settings.shapes());
        }

        @Override
        public void close() {
            if (compiled != null) {
                compiled.close();
            }
            core.close();
        }

        private boolean onCpu() {
            return settings.device().equals(InferenceCase.CPU);
        }

        private String device() {
            return settings.device().toUpperCase(Locale.ROOT);
        }
    }
}
