package dev.tensormark.workload.inference.engine;

import static org.apiguardian.api.API.Status.INTERNAL;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.tensormark.device.Host;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.cuda.Cuda;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.input.ShapeMode;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apiguardian.api.API;

/** ONNX Runtime's CPU provider, and its CUDA provider in a jar that has it. */
@API(status = INTERNAL)
public final class OnnxRuntimeEngine implements Engine {
    private static final String NAME = EngineName.ONNXRUNTIME.toString();
    private static final String CUDA = "cuda";
    private static final Pattern NOISE =
            Pattern.compile("Error code - \\w+ - message: |/onnxruntime_src/\\S+:\\d+ .*?\\)( const)? ");

    public static boolean supports(Precision precision) {
        return precision == Precision.F32 || precision == Precision.AUTO;
    }

    static String reason(OrtException failure) {
        return StringUtils.normalizeSpace(
                NOISE.matcher(String.valueOf(failure.getMessage())).replaceAll(""));
    }

    @Override
    public String version() {
        return environment().getVersion();
    }

    @Override
    public List<EngineDevice> devices() {
        try {
            String version = version();
            String noCuda = UnavailableException.reasonFrom(OnnxRuntimeEngine::checkCuda);
            return List.of(
                    new EngineDevice(NAME, version, InferenceCase.CPU, true, Host.cpuName()),
                    new EngineDevice(NAME, version, CUDA, noCuda == null, noCuda == null ? Cuda.deviceName() : noCuda));
        } catch (UnavailableException e) {
            return List.of(new EngineDevice(NAME, null, InferenceCase.CPU, false, String.valueOf(e.getMessage())));
        }
    }

    @Override
    public boolean picksF32(String device) {
        return true;
    }

    /** The model's outputs from a plain call on the CPU, with none of the tuning that the timed path has. */
    public Map<Integer, Tensor> reference(ModelFile model, List<Tensor> inputs, int threads) {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = options(threads);
                Session session = new OnnxRuntimeSession(
                        environment.createSession(model.file().toString(), options),
                        onCpu(threads, ShapeMode.DYNAMIC),
                        model,
                        inputs,
                        Map.of())) {
            return session.runAndRead();
        } catch (OrtException e) {
            throw new UnavailableException("ONNX Runtime could not load the model: " + reason(e));
        }
    }

    @Override
    public Session open(ModelFile model, InferenceCase settings, List<Tensor> inputs, Map<Integer, Tensor> outputs) {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = options(settings.threadCount())) {
            ShapeMode shapes = settings.shapes() == ShapeMode.STATIC
                    ? fixAxes(options, model.inputs(), inputs)
                    : ShapeMode.DYNAMIC;
            Placement placement = onCpu(settings.threadCount(), shapes);
            if (settings.device().equals(CUDA)) {
                useOnlyCuda(options);
                placement = new Placement(CUDA, Cuda.deviceName(), Precision.F32.toString(), null, shapes);
            }
            return new OnnxRuntimeSession(
                    environment.createSession(model.file().toString(), options), placement, model, inputs, outputs);
        } catch (OrtException e) {
            throw new WorkloadException("ONNX Runtime could not load the model: " + reason(e));
        }
    }

    private static Placement onCpu(int threads, ShapeMode shapes) {
        return new Placement(InferenceCase.CPU, Host.cpuName(), Precision.F32.toString(), threads, shapes);
    }

    private static void checkCuda() {
        if (!OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA)) {
            throw new UnavailableException("This jar holds ONNX Runtime's CPU build only. Build it with -Pgpu.");
        }
        Cuda.deviceName();
        try (OrtSession.SessionOptions options = options(1)) {
            useOnlyCuda(options);
        } catch (OrtException e) {
            throw new UnavailableException(
                    "ONNX Runtime's CUDA provider did not load; it needs the CUDA and cuDNN libraries. " + reason(e));
        }
    }

    /** Left alone, it would quietly run some operators on the CPU, and multiply f32 values at a lower precision. */
    private static void useOnlyCuda(OrtSession.SessionOptions options) throws OrtException {
        try (OrtCUDAProviderOptions cuda = new OrtCUDAProviderOptions(0)) {
            cuda.add("use_tf32", "0");
            options.addCUDA(cuda);
        }
        options.addConfigEntry("session.disable_cpu_ep_fallback", "1");
    }

    /** ONNX Runtime fixes axes by name, so a model with an unnamed free axis stays dynamic. */
    private static ShapeMode fixAxes(OrtSession.SessionOptions options, List<Port> ports, List<Tensor> inputs)
            throws OrtException {
        boolean allFixed = true;
        for (int i = 0; i < ports.size(); i++) {
            List<Port.Axis> axes = ports.get(i).axes();
            allFixed &= axes != null && axes.stream().allMatch(axis -> !axis.isFree() || axis.isNamed());
            for (int axis = 0; axes != null && axis < axes.size(); axis++) {
                if (axes.get(axis).isNamed()) {
                    options.setSymbolicDimensionValue(
                            axes.get(axis).name(), inputs.get(i).shape().sizes().get(axis));
                }
            }
        }
        return allFixed ? ShapeMode.STATIC : ShapeMode.DYNAMIC;
    }

    private static OrtSession.SessionOptions options(int threads) throws OrtException {
        OrtSession.SessionOptions options = new OrtSession.SessionOptions();
        options.setIntraOpNumThreads(threads);
        options.setInterOpNumThreads(1);
        return options;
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
}
