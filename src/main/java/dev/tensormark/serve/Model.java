package dev.tensormark.serve;

import dev.tensormark.common.PlainException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.picture.Fit;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.picture.PicturePreparation;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.SettingsDraft;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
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
 * <p>The engine reads and writes these buffers in place. An output is copied only in the first call, or if its size can change.
 * A model serves one thread at a time, and throws {@link IllegalStateException} at a second one or once it is closed; a
 * {@link SharedModel} serves many. It owns the engine's native session, which {@link #close} releases; its buffers stay safe to
 * touch after that.
 */
public final class Model implements AutoCloseable {
    private enum Use {
        FREE,
        BUSY,
        CLOSED
    }

    private final AtomicReference<Use> use = new AtomicReference<>(Use.FREE);
    final Engine.Session session;
    final InputBuffers inputs;
    private final Loader loader;
    private final List<Tensor> stateBefore = new ArrayList<>();
    private final List<Tensor> stateAfter = new ArrayList<>();
    private final State own;
    private final List<String> outputNames;
    private final @Nullable Window[] outputs;
    private boolean hasOutputs;

    Model(Loader loader, Engine.Session session, List<Tensor> buffers) {
        this.loader = loader;
        this.session = session;
        inputs = new InputBuffers(loader.plan(), session, buffers);
        own = loader.newState();
        loader.carried().forEach((input, output) -> {
            Tensor before = Tensor.allocate(
                    buffers.get(input).type(), buffers.get(input).shape());
            Tensor after = Tensor.allocate(before.type(), before.shape());
            session.bindInput(input, before);
            session.bindOutput(output, after);
            stateBefore.add(before);
            stateAfter.add(after);
        });
        outputNames = loader.model().outputs().stream().map(Port::name).toList();
        outputs = new Window[outputNames.size()];
    }

    /** Opens the model with the settings that {@code capacity} saved. It throws as {@link Builder#open} does. */
    public static Model open(Path settings) {
        return builderFrom(settings).open();
    }

    /** For changing some of the saved settings, such as the model's path. */
    public static Builder builderFrom(Path settings) {
        return new Builder(PlainException.traced(() -> SettingsFile.read(settings)));
    }

    /** For an ONNX file or an OpenVINO IR, by default on ONNX Runtime, on the CPU, in f32, with a free batch at 1. */
    public static Builder builder(Path model) {
        return new Builder(new SettingsDraft()).model(model);
    }

    /** Settings, which take the values of the benchmarks' parameters of the same names. A wrong value throws {@link BadInputException}. */
    public static final class Builder {
        private final SettingsDraft draft;

        private Builder(SettingsDraft draft) {
            this.draft = draft;
        }

        public Builder model(Path file) {
            draft.model(file.toAbsolutePath());
            return this;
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

        /** For each stream. */
        public Builder threads(int threads) {
            return set("threads", threads);
        }

        /** The rows of a call, or the most where the size can vary. */
        public Builder batch(int batch) {
            return set("batch", batch);
        }

        /** The most tokens or frames in a row. Calls may then have any length and batch up to their limits. */
        public Builder maxLength(int length) {
            return set("maxLength", length);
        }

        /** Sizes, constants and carried state, such as {@code input=1x576;sr=16000;state=previous:stateN}. */
        public Builder inputs(String inputs) {
            return set("inputs", inputs);
        }

        public Builder options(String options) {
            return set("options", options);
        }

        /** How pictures are prepared for an input, such as {@code bgr:letterbox}. With no options, they are stretched to RGB. */
        public Builder pictures(String input, String options) {
            draft.pictures(input, options);
            return this;
        }

        /** The model's {@code tokenizer.json}. A text may have 512 tokens, unless the model or {@link #maxLength} says otherwise. */
        public Builder tokenizer(Path file) {
            draft.tokenizer(file.toAbsolutePath());
            return this;
        }

        /** Whether a text with too many tokens is cut to the limit. By default it is refused. */
        public Builder truncate(boolean truncate) {
            return set("truncate", truncate);
        }

        /** How many copies of a shared model run at once; 1 by default. */
        public Builder streams(int streams) {
            return set("streams", streams);
        }

        /** How long a request may wait for others to fill its batch. By default a free stream takes what is waiting. */
        public Builder delay(Duration delay) {
            return set("delayMillis", 1e3 * delay.toSeconds() + delay.toNanosPart() / 1e6);
        }

        /** How many requests may wait for a shared model; 1024 by default. */
        public Builder queue(int requests) {
            return set("queue", requests);
        }

        /** How far the others in its batch may move a request's answer, as a share of the answer's size; 0.01 by default. 1 skips the check. */
        public Builder tolerance(double share) {
            return set("tolerance", share);
        }

        private Builder set(String name, Object value) {
            PlainException.traced(() -> draft.set(name, value.toString()));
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
            return load(Loader::open);
        }

        /** Loads a model for each stream, for any number of threads to call. It throws as {@link #open} does. */
        public SharedModel share() {
            return load(loader -> SharedModel.start(loader, List.of()));
        }

        private <T> T load(Function<Loader, T> open) {
            return PlainException.traced(() -> {
                try (Loader loader = Loader.of(draft.toSettings(), 1)) {
                    return open.apply(loader);
                }
            });
        }
    }

    /** What it was opened with, and the sizes that followed from the model. */
    public Settings settings() {
        return loader.plan().settings();
    }

    /**
     * Sets the size of the calls that follow, up to the batch and length that the model was opened with. When the size changes,
     * the inputs are blank again, and their buffers must be asked for anew.
     *
     * @param length in tokens or frames
     * @throws BadInputException if a size is past its limit, or cannot vary
     */
    public void resize(int batch, int length) {
        enter();
        try {
            inputs.resize(batch, length);
        } finally {
            use.set(Use.FREE);
        }
    }

    /** Those that the caller fills, so not those that carry state. */
    public List<String> inputNames() {
        return inputs.names();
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

    /** The same, for an int64 input, as token ids and masks most often are. */
    public LongBuffer longInput(String name) {
        return window(name).asLongs();
    }

    /** The same, for an int32 input. */
    public IntBuffer intInput(String name) {
        return window(name).asInts();
    }

    /**
     * Prepares a picture as the settings say, and writes it into one row of an input. The other rows keep their values.
     *
     * @return where it lies in the input
     * @throws BadInputException if the settings do not say how
     */
    public Fit putPicture(String name, int row, Picture picture) {
        Tensor input = window(name).tensor();
        PicturePreparation preparation = loader.plan().picturesOf(name);
        int rows = preparation.rows(name, input.type(), input.shape());
        int size = input.size() / rows;
        preparation.fill(picture, input.shape(), input.view(Objects.checkIndex(row, rows) * size, Shape.of(size)));
        return preparation.fit(picture, input.shape());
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
            if (!state.fits(stateBefore)) {
                throw new IllegalArgumentException("This state is of another model, or of other sizes.");
            }
            inputs.checkFilled();
            state.run(session, stateBefore, stateAfter);
            hasOutputs = true;
        } finally {
            use.set(Use.FREE);
        }
    }

    /** The state that {@link #run()} carries. */
    public State state() {
        return own;
    }

    /** A state for further cameras. Drop it when they go. */
    public State newState() {
        return loader.newState();
    }

    /** An output of the latest call, read-only and from its start. It holds until the next call. */
    public ByteBuffer output(String name) {
        return windowOnOutput(name).bytes().clear();
    }

    /** The same, for a float32 output. */
    public FloatBuffer floatOutput(String name) {
        return windowOnOutput(name).asFloats();
    }

    /** The same, for an int64 output. */
    public LongBuffer longOutput(String name) {
        return windowOnOutput(name).asLongs();
    }

    /** The same, for an int32 output. */
    public IntBuffer intOutput(String name) {
        return windowOnOutput(name).asInts();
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
        return inputs.window(name);
    }

    private Window windowOnOutput(String name) {
        enter();
        try {
            int index = indexOfOutput(name, outputNames);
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

    static int indexOfOutput(String name, List<String> names) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(Values.unknown("output", name, names));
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
                        : "Another thread is using the model. Open one for each thread, or share() it.");
    }
}
