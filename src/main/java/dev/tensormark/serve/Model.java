package dev.tensormark.serve;

import dev.tensormark.common.Values;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model that is loaded on ONNX Runtime or OpenVINO, with a buffer for each input and output.
 *
 * <pre>{@code
 * try (Model model = Model.open(Path.of("results/capacity/settings.json"))) {
 *     model.floatInput("images").put(pixels);
 *     model.run();
 *     FloatBuffer boxes = model.floatOutput("boxes");
 * }
 * }</pre>
 *
 * <p>The engine reads and writes these buffers in place. An output is copied only in the first call, or if its size follows
 * the data. A model serves one thread at a time, and throws {@link IllegalStateException} at a second one or once it is closed.
 * It owns the engine's native session, which {@link #close} releases; its buffers stay safe to touch after that.
 */
public final class Model implements AutoCloseable {
    private enum Use {
        FREE,
        BUSY,
        CLOSED
    }

    private final AtomicReference<Use> use = new AtomicReference<>(Use.FREE);
    final Engine.Session session;
    private final List<Tensor> buffers;
    private final Map<Integer, Integer> carried;
    private final State own;
    private final List<Window> inputs;
    private final List<String> inputNames;
    private final List<String> outputNames;
    private final @Nullable Window[] outputs;
    private boolean hasOutputs;

    Model(ModelFile file, Engine.Session session, List<Tensor> buffers, Map<Integer, Integer> carried) {
        this.session = session;
        this.buffers = buffers;
        this.carried = carried;
        own = new State(buffers, carried);
        inputs = IntStream.range(0, buffers.size())
                .filter(index -> !carried.containsKey(index))
                .mapToObj(index -> Window.of(file.inputs().get(index).name(), buffers.get(index), false))
                .toList();
        inputNames = inputs.stream().map(Window::name).toList();
        outputNames = file.outputs().stream().map(Port::name).toList();
        outputs = new Window[outputNames.size()];
    }

    /** Opens the model with the settings that {@code capacity} saved. It throws as {@link Builder#open} does. */
    public static Model open(Path settings) {
        return builderFrom(settings).open();
    }

    /** For changing some of the saved settings, such as the model's path. */
    public static Builder builderFrom(Path settings) {
        return new Builder(SettingsFile.read(settings));
    }

    /** For an ONNX file or an OpenVINO IR, by default on ONNX Runtime, on the CPU, in f32, with a free batch at 1. */
    public static Builder builder(Path model) {
        return new Builder(Map.of()).model(model);
    }

    /** Settings, which take the values of the benchmarks' parameters of the same names. */
    public static final class Builder {
        private final Map<String, String> params;

        private Builder(Map<String, String> params) {
            this.params = new TreeMap<>(params);
        }

        public Builder model(Path file) {
            return set("model", file.toAbsolutePath());
        }

        public Builder engine(String engine) {
            return set("engine", engine);
        }

        public Builder device(String device) {
            return set("device", device);
        }

        public Builder precision(String precision) {
            return set("precision", precision);
        }

        public Builder threads(int threads) {
            return set("threads", threads);
        }

        public Builder batch(int batch) {
            return set("batch", batch);
        }

        /** Sizes, constants and carried state, such as {@code input=1x576;sr=16000;state=previous:stateN}. */
        public Builder inputs(String inputs) {
            return set("inputs", inputs);
        }

        public Builder options(String options) {
            return set("options", options);
        }

        private Builder set(String name, Object value) {
            params.put(name, value.toString());
            return this;
        }

        /**
         * Loads and compiles the model. Nothing runs on another engine, device or precision in place of the one asked for.
         *
         * @throws BadInputException if a setting or the model's file is wrong
         * @throws UnavailableException if this machine lacks the engine, the device or the precision
         * @throws WorkloadException if the engine cannot load the model
         */
        public Model open() {
            Loader loader = Loader.of(InferenceCase.parse(params), 1);
            Model model = loader.open(new Engine.Buffers(loader.plan().makeBlanks(), Map.of()), false);
            try {
                model.session.placement();
                return model;
            } catch (RuntimeException e) {
                model.close();
                throw e;
            }
        }
    }

    /** Those that the caller fills, so not those that carry state. */
    public List<String> inputNames() {
        return inputNames;
    }

    public List<String> outputNames() {
        return outputNames;
    }

    /** The input's memory, in native byte order and row-major, from its start. It keeps its values from call to call. */
    public ByteBuffer input(String name) {
        return window(name).bytes().clear();
    }

    /** The same, for a float32 input. */
    public FloatBuffer floatInput(String name) {
        return window(name).asFloats();
    }

    public long[] inputShape(String name) {
        return window(name).tensor().shape().toArray();
    }

    /** Runs the model on its inputs as they are now, with a state of its own if it carries any. */
    public void run() {
        run(own);
    }

    /** Runs it for other cameras, whose state this is. */
    public void run(State state) {
        enter();
        try {
            hasOutputs = false;
            if (!state.isLike(own)) {
                throw new IllegalArgumentException("This state is of another model, or of other sizes.");
            }
            for (int i = 0; i < inputs.size(); i++) {
                inputs.get(i).checkFilled();
            }
            state.run(session);
            hasOutputs = true;
        } finally {
            use.set(Use.FREE);
        }
    }

    /** The state that {@link #run()} carries. */
    public State state() {
        return own;
    }

    /** A state for further cameras. A model keeps each that it has run with until it closes, so reset and reuse them. */
    public State newState() {
        return new State(buffers, carried);
    }

    /** An output of the latest call, read-only and from its start. It holds until the next call. */
    public ByteBuffer output(String name) {
        return windowOnOutput(name).bytes().clear();
    }

    /** The same, for a float32 output. */
    public FloatBuffer floatOutput(String name) {
        return windowOnOutput(name).asFloats();
    }

    public long[] outputShape(String name) {
        return windowOnOutput(name).tensor().shape().toArray();
    }

    /** Closing twice does nothing. Closing during another thread's call throws, and leaves the model open. */
    @Override
    public void close() {
        if (use.compareAndSet(Use.FREE, Use.CLOSED)) {
            session.close();
        } else if (use.get() != Use.CLOSED) {
            throw misuse();
        }
    }

    private Window window(String name) {
        if (use.get() != Use.FREE) {
            throw misuse();
        }
        return inputs.get(indexOf("input", name, inputNames));
    }

    private Window windowOnOutput(String name) {
        enter();
        try {
            int index = indexOf("output", name, outputNames);
            Tensor values = hasOutputs ? session.output(index) : null;
            if (values == null) {
                throw new IllegalStateException(
                        hasOutputs
                                ? "The output '" + name + "' is no tensor of numbers."
                                : "There are no outputs until a call has succeeded.");
            }
            Window view = outputs[index];
            if (view == null || !view.shows(values)) {
                view = Window.of(name, values, true);
                outputs[index] = view;
            }
            return view;
        } finally {
            use.set(Use.FREE);
        }
    }

    private static int indexOf(String kind, String name, List<String> names) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(Values.unknown(kind, name, names));
        }
        return index;
    }

    private void enter() {
        if (!use.compareAndSet(Use.FREE, Use.BUSY)) {
            throw misuse();
        }
    }

    private IllegalStateException misuse() {
        return new IllegalStateException(
                use.get() == Use.CLOSED
                        ? "The model is closed."
                        : "Another thread is using the model. Open one for each thread.");
    }
}
