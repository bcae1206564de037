package dev.tensormark.workload.inference.engine;

import static org.apiguardian.api.API.Status.INTERNAL;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.tensormark.device.Host;
import dev.tensormark.workload.NativeCode;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.cuda.Cuda;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.input.ShapeMode;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.OnnxGraph;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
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

    /** It would print a stack trace for a library that it cannot unpack, before the exception that we explain. */
    private static final Logger LOADER_LOG = Logger.getLogger("ai.onnxruntime.OnnxRuntime");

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
        return devices(InferenceCase.ALL_DEVICES);
    }

    /** Looking for CUDA unpacks a provider of over 600 MB. */
    @Override
    public List<EngineDevice> devices(String wanted) {
        try {
            String version = version();
            if (wanted.equals(InferenceCase.CPU)) {
                return List.of(new EngineDevice(NAME, version, wanted, true, Host.cpuName()));
            }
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
        try {
            try {
                return open(model, settings, inputs, outputs, false);
            } catch (OrtException e) {
                if (!settings.device().equals(CUDA) || !reason(e).contains("fallback to CPU")) {
                    throw e;
                }
                // It keeps arithmetic on shapes on the CPU by design, so most exported models need this. The tables
                // then say so.
                return open(model, settings, inputs, outputs, true);
            }
        } catch (OrtException e) {
            throw new WorkloadException("ONNX Runtime could not load the model: " + reason(e));
        }
    }

    private static Session open(
            ModelFile model,
            InferenceCase settings,
            List<Tensor> inputs,
            Map<Integer, Tensor> outputs,
            boolean partlyOnCpu)
            throws OrtException {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = options(settings.threadCount())) {
            ShapeMode shapes = settings.shapes() == ShapeMode.STATIC
                    ? fixAxes(options, model.inputs(), inputs)
                    : ShapeMode.DYNAMIC;
            Placement placement = onCpu(settings.threadCount(), shapes);
            if (settings.device().equals(CUDA)) {
                useCuda(options, partlyOnCpu);
                placement = new Placement(
                        partlyOnCpu ? "cuda+cpu" : CUDA, Cuda.deviceName(), Precision.F32.toString(), null, shapes);
            }
            return new OnnxRuntimeSession(
                    environment.createSession(model.file().toString(), options), placement, model, inputs, outputs);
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
            useCuda(options, false);
            // Its libraries may be loaded only when an operator needs them.
            try (OrtSession session = environment().createSession(OnnxGraph.oneConvolution(), options);
                    OnnxTensor pixel = OnnxTensor.createTensor(environment(), new float[1][1][1][1])) {
                session.run(Map.of("x", pixel)).close();
            }
        } catch (OrtException e) {
            throw new UnavailableException(
                    "ONNX Runtime's CUDA provider did not load; it needs the libraries of CUDA 12 and cuDNN 9. "
                            + reason(e));
        }
    }

    /** Left alone, it would quietly run some operators on the CPU, and multiply f32 values at a lower precision. */
    private static void useCuda(OrtSession.SessionOptions options, boolean partlyOnCpu) throws OrtException {
        try (OrtCUDAProviderOptions cuda = new OrtCUDAProviderOptions(0)) {
            cuda.add("use_tf32", "0");
            options.addCUDA(cuda);
        }
        options.addConfigEntry("session.disable_cpu_ep_fallback", partlyOnCpu ? "0" : "1");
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
            LOADER_LOG.setLevel(Level.OFF);
            // Errors reach us as exceptions; the native log would print each a second time.
            OrtEnvironment environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            environment.setTelemetry(false);
            OnnxRuntimeLeftovers.deleteAtExit();
            return environment;
        } catch (LinkageError | OrtException e) {
            String cause = ExceptionUtils.getRootCauseMessage(e);
            throw NativeCode.failure(
                    "ONNX Runtime",
                    e,
                    "ONNX Runtime's native library cannot be loaded on " + SystemUtils.OS_NAME + " "
                            + SystemUtils.OS_ARCH + ": " + cause + adviceFor(cause, Path.of(SystemUtils.JAVA_HOME)));
        }
    }

    /** Windows takes the C++ runtime beside java.exe before the system's, and words its error in the user's language. */
    static String adviceFor(String cause, Path javaHome) {
        Path runtime = javaHome.resolve("bin").resolve("msvcp140.dll");
        return cause.contains("onnxruntime.dll") && Files.exists(runtime)
                ? " The JDK's own " + runtime + " is probably too old for it. Use a newer build of the JDK."
                : "";
    }
}
