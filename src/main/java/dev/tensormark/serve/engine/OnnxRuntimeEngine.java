package dev.tensormark.serve.engine;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.machine.CudaDriver;
import dev.tensormark.serve.machine.Host;
import dev.tensormark.serve.machine.NativeCode;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** ONNX Runtime's CPU provider, and its CUDA provider in a jar that has it. */
public final class OnnxRuntimeEngine implements Engine {
    private static final String NAME = EngineName.ONNXRUNTIME.toString();
    static final String CUDA = "cuda";
    private static final Pattern NOISE =
            Pattern.compile("Error code - \\w+ - message: |/onnxruntime_src/\\S+:\\d+ .*?\\)( const)? ");

    /** It would print a stack trace for a library that it cannot unpack, before the exception that we explain. */
    private static final Logger LOADER_LOG = Logger.getLogger("ai.onnxruntime.OnnxRuntime");

    private static @Nullable OrtEnvironment shared;

    static String reason(OrtException failure) {
        return StringUtils.normalizeSpace(
                NOISE.matcher(String.valueOf(failure.getMessage())).replaceAll(""));
    }

    @Override
    public String version() {
        return environment().getVersion();
    }

    /** Looking for CUDA unpacks a provider of over 600 MB. */
    @Override
    public List<EngineDevice> devices(String wanted) {
        try {
            String version = version();
            if (wanted.equals(Settings.CPU)) {
                return List.of(new EngineDevice(NAME, version, wanted, true, Host.cpuName()));
            }
            String noCuda = UnavailableException.reasonFrom(OnnxRuntimeEngine::checkCuda);
            return List.of(
                    new EngineDevice(NAME, version, Settings.CPU, true, Host.cpuName()),
                    new EngineDevice(
                            NAME, version, CUDA, noCuda == null, noCuda == null ? CudaDriver.deviceName() : noCuda));
        } catch (UnavailableException e) {
            return List.of(new EngineDevice(NAME, null, Settings.CPU, false, String.valueOf(e.getMessage())));
        }
    }

    @Override
    public boolean picksF32(String device) {
        return true;
    }

    /**
     * A plain session on the CPU, with none of the tuning that the timed path has. The caller closes it.
     *
     * @param optimized whether the graph is optimized, as it is by default
     * @param exposed inner values of the graph, which become further outputs
     */
    public Session openPlain(
            ModelFile model, Buffers buffers, int threads, boolean optimized, Collection<String> exposed) {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            (optimized ? OnnxRuntimeSettings.plain(threads, false) : OnnxRuntimeSettings.unoptimized(threads))
                    .applyTo(options, false);
            Placement placement =
                    new Placement(Settings.CPU, Host.cpuName(), Precision.F32.toString(), threads, ShapeMode.DYNAMIC);
            ModelFile opened = model.exposing(exposed);
            List<Port> further = opened.outputs()
                    .subList(model.outputs().size(), opened.outputs().size());
            if (further.isEmpty()) {
                return new OnnxRuntimeSession(
                        environment.createSession(model.file().toString(), options), placement, model, buffers);
            }
            options.addConfigEntry(
                    "session.model_external_initializers_file_folder_path",
                    String.valueOf(model.file().toAbsolutePath().getParent()));
            // Protobuf merges a message that is appended into the one before it.
            byte[] content = ArrayUtils.addAll(Files.readAllBytes(model.file()), OnnxGraph.outputsAlone(further));
            return new OnnxRuntimeSession(environment.createSession(content, options), placement, opened, buffers);
        } catch (OrtException e) {
            throw new UnavailableException("ONNX Runtime could not load the model: " + reason(e));
        } catch (IOException | OutOfMemoryError e) {
            throw new UnavailableException(
                    "The model " + model.file() + " cannot be read into the Java heap: " + e.getMessage());
        }
    }

    /** The one output of a model that has no inputs, or nothing if it does not run or that is no tensor of floats. */
    public static Optional<Tensor> evaluate(byte[] model) {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            OnnxRuntimeSettings.plain(1, false).applyTo(options, false);
            try (OrtSession session = environment.createSession(model, options);
                    OrtSession.Result result = session.run(Map.of())) {
                return result.get(0) instanceof OnnxTensor value
                                && value.getInfo().type == OnnxJavaType.FLOAT
                                && value.getInfo().getNumElements() > 0
                        ? Optional.of(Tensor.copyOf(
                                ElementType.FLOAT32, Shape.of(value.getInfo().getShape()), value.getByteBuffer()))
                        : Optional.empty();
            }
        } catch (OrtException e) {
            return Optional.empty();
        }
    }

    @Override
    public EngineRecipe recipe(String file, List<Port> ports, List<Shape> shapes, Settings settings) {
        return OnnxRuntimeSettings.of(settings, ports, shapes).toRecipe(file);
    }

    @Override
    public Session open(ModelFile model, Settings settings, Buffers buffers, boolean profiled) {
        try {
            try {
                return open(model, settings, buffers, profiled, false);
            } catch (OrtException e) {
                if (!settings.device().equals(CUDA) || !reason(e).contains("fallback to CPU")) {
                    throw e;
                }
                // It keeps arithmetic on shapes on the CPU by design, so most exported models need this. The tables
                // then say so.
                return open(model, settings, buffers, profiled, true);
            }
        } catch (OrtException e) {
            throw new WorkloadException("ONNX Runtime could not load the model: " + reason(e));
        }
    }

    private static Session open(
            ModelFile model, Settings settings, Buffers buffers, boolean profiled, boolean partlyOnCpu)
            throws OrtException {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            OnnxRuntimeSettings.of(settings, model.inputs(), buffers.inputShapes())
                    .applyTo(options, partlyOnCpu);
            if (profiled) {
                options.enableProfiling(Path.of(SystemUtils.JAVA_IO_TMPDIR, "tensormark-" + UUID.randomUUID())
                        .toString());
            }
            ShapeMode shapes = canFixAxes(model.inputs()) ? settings.sizes().shapes() : ShapeMode.DYNAMIC;
            String precision = (settings.precision() == Precision.INT8 ? Precision.INT8 : Precision.F32).toString();
            Placement placement = settings.device().equals(CUDA)
                    ? new Placement(partlyOnCpu ? "cuda+cpu" : CUDA, CudaDriver.deviceName(), precision, null, shapes)
                    : new Placement(Settings.CPU, Host.cpuName(), precision, settings.threadCount(), shapes);
            return new OnnxRuntimeSession(
                    environment.createSession(model.file().toString(), options), placement, model, buffers);
        }
    }

    private static void checkCuda() {
        if (!OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA)) {
            throw new UnavailableException("This is ONNX Runtime's CPU build. Build Tensormark with -Pgpu.");
        }
        CudaDriver.deviceName();
        // Adding a provider needs the environment's logger.
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            OnnxRuntimeSettings.plain(1, true).applyTo(options, false);
            // It loads cuDNN only for an operator that needs it, so that is each model's own affair.
            try (OrtSession session = environment.createSession(OnnxGraph.oneSum(), options);
                    OnnxTensor pixel = OnnxTensor.createTensor(environment, new float[1][1][1][1])) {
                session.run(Map.of("x", pixel)).close();
            }
        } catch (OrtException e) {
            throw new UnavailableException(
                    "ONNX Runtime's CUDA provider did not load; it needs CUDA 12's runtime, cuBLAS and cuRAND.  "
                            + reason(e));
        }
    }

    /** ONNX Runtime fixes axes by name, so a model with an unnamed free axis stays dynamic. */
    private static boolean canFixAxes(List<Port> ports) {
        return ports.stream()
                .map(Port::axes)
                .allMatch(axes -> axes != null && axes.stream().allMatch(axis -> !axis.isFree() || axis.isNamed()));
    }

    /** With warnings on standard error. The level holds for the whole process, so this must be its first use of the engine. */
    public static void loadAloud(Path model) throws OrtException {
        OrtEnvironment environment = environment(OrtLoggingLevel.ORT_LOGGING_LEVEL_WARNING);
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            OnnxRuntimeSettings.plain(1, false).applyTo(options, false);
            environment.createSession(model.toString(), options).close();
        }
    }

    /** Errors reach us as exceptions; the native log would print each a second time. */
    private static OrtEnvironment environment() {
        return environment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
    }

    /** Asked only once, since it logs a warning each time if the service has made the environment with another level. */
    private static synchronized OrtEnvironment environment(OrtLoggingLevel level) {
        if (shared == null) {
            shared = start(level);
        }
        return shared;
    }

    private static OrtEnvironment start(OrtLoggingLevel level) {
        try {
            LOADER_LOG.setLevel(Level.OFF);
            OrtEnvironment environment = OrtEnvironment.getEnvironment(level);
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
