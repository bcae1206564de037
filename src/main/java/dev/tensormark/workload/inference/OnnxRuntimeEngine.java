package dev.tensormark.workload.inference;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.tensormark.device.Host;
import dev.tensormark.workload.Shape;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.WorkloadException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** ONNX Runtime's CPU provider. */
final class OnnxRuntimeEngine implements Engine {
    private static final String NAME = EngineName.ONNXRUNTIME.toString();

    static boolean supports(Precision precision) {
        return precision == Precision.F32 || precision == Precision.AUTO;
    }

    @Override
    public String version() {
        return environment().getVersion();
    }

    @Override
    public List<EngineDevice> devices() {
        try {
            return List.of(
                    new EngineDevice(NAME, version(), InferenceCase.CPU, true, Host.cpuName()),
                    new EngineDevice(NAME, version(), "cuda", false, "This jar holds ONNX Runtime's CPU build only."));
        } catch (UnavailableException e) {
            return List.of(new EngineDevice(NAME, null, InferenceCase.CPU, false, String.valueOf(e.getMessage())));
        }
    }

    /** The model's outputs from a plain call, with none of the tuning that the timed path has. */
    List<Tensor> reference(OnnxModel model, Tensor input, int threads) {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = options(threads);
                OrtSession session = environment.createSession(model.file().toString(), options);
                OnnxTensor bound = bind(input);
                OrtSession.Result result = session.run(Map.of(model.input().name(), bound))) {
            List<Tensor> outputs = new ArrayList<>();
            for (String name : model.outputNames()) {
                OnnxTensor output = (OnnxTensor) result.get(name).orElseThrow();
                Tensor copy = Tensor.allocate(Shape.of(output.getInfo().getShape()));
                copy.values().duplicate().put(output.getFloatBuffer());
                outputs.add(copy);
            }
            return outputs;
        } catch (OrtException e) {
            throw failure("compute the reference output", e);
        }
    }

    @Override
    public Session open(OnnxModel model, InferenceCase settings, Tensor input, List<Tensor> outputs) {
        OrtEnvironment environment = environment();
        int threads = settings.threadCount();
        try (OrtSession.SessionOptions options = options(threads)) {
            ShapeMode shapes = settings.shapes() == ShapeMode.STATIC
                    ? fixAxes(options, model.input(), input.shape())
                    : ShapeMode.DYNAMIC;
            BoundSession session =
                    new BoundSession(environment.createSession(model.file().toString(), options), threads, shapes);
            try {
                session.inputs.put(model.input().name(), bind(input));
                for (int i = 0; i < outputs.size(); i++) {
                    session.outputs.put(model.outputNames().get(i), bind(outputs.get(i)));
                }
                return session;
            } catch (OrtException e) {
                session.close();
                throw e;
            }
        } catch (OrtException e) {
            throw failure("load the model", e);
        }
    }

    /** ONNX Runtime fixes axes by name, so a model with an unnamed free axis stays dynamic. */
    private static ShapeMode fixAxes(OrtSession.SessionOptions options, ModelInput declared, Shape shape)
            throws OrtException {
        ShapeMode achieved = ShapeMode.STATIC;
        for (int i = 0; i < declared.axes().size(); i++) {
            ModelInput.Axis axis = declared.axes().get(i);
            if (axis.isFree() && axis.name().isEmpty()) {
                achieved = ShapeMode.DYNAMIC;
            } else if (axis.isFree()) {
                options.setSymbolicDimensionValue(axis.name(), shape.sizes().get(i));
            }
        }
        return achieved;
    }

    private static OrtSession.SessionOptions options(int threads) throws OrtException {
        OrtSession.SessionOptions options = new OrtSession.SessionOptions();
        options.setIntraOpNumThreads(threads);
        options.setInterOpNumThreads(1);
        return options;
    }

    private static OnnxTensor bind(Tensor tensor) throws OrtException {
        return OnnxTensor.createTensor(
                environment(), tensor.values(), tensor.shape().toArray());
    }

    private static OrtEnvironment environment() {
        try {
            // Errors reach us as exceptions; the native log would print each a second time.
            OrtEnvironment environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            environment.setTelemetry(false);
            OnnxRuntimeLeftovers.deleteAtExit();
            return environment;
        } catch (LinkageError | OrtException e) {
            throw new UnavailableException("ONNX Runtime's native library cannot be loaded on " + SystemUtils.OS_NAME
                    + " " + SystemUtils.OS_ARCH + ": " + ExceptionUtils.getRootCauseMessage(e));
        }
    }

    private static WorkloadException failure(String action, OrtException cause) {
        return new WorkloadException("ONNX Runtime could not " + action + ": " + cause.getMessage());
    }

    /** Owns the native session and the tensors that wrap the caller's buffers. */
    private static final class BoundSession implements Session {
        private final OrtSession session;
        private final int threads;
        private final ShapeMode shapes;
        private final Map<String, OnnxTensor> inputs = new LinkedHashMap<>();
        private final Map<String, OnnxTensor> outputs = new LinkedHashMap<>();
        private boolean closed;

        BoundSession(OrtSession session, int threads, ShapeMode shapes) {
            this.session = session;
            this.threads = threads;
            this.shapes = shapes;
        }

        @Override
        public void run() {
            try {
                session.run(inputs, outputs).close();
            } catch (OrtException e) {
                throw failure("run the model", e);
            }
        }

        @Override
        public Placement placement() {
            // No other provider is registered, so there is nothing to fall back to or from.
            return new Placement(InferenceCase.CPU, Host.cpuName(), Precision.F32.toString(), threads, shapes);
        }

        @Override
        public void close() {
            if (closed) {
                return;
            }
            closed = true;
            inputs.values().forEach(OnnxTensor::close);
            outputs.values().forEach(OnnxTensor::close);
            try {
                session.close();
            } catch (OrtException e) {
                throw failure("close the model", e);
            }
        }
    }
}
