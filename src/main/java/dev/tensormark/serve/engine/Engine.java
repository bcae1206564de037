package dev.tensormark.serve.engine;

import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An inference runtime. Every method but {@link #devices} may throw {@link UnavailableException}. */
public interface Engine {
    /** A new adapter. Making one loads no native code. */
    static Engine of(EngineName name) {
        return switch (name) {
            case ONNXRUNTIME -> new OnnxRuntimeEngine();
            case OPENVINO -> new OpenVinoEngine();
        };
    }

    String version();

    /**
     * Each device that the engine can use here, and each kind that it could use but cannot, with the reason. Where looking is
     * costly, it may leave out all but the wanted device.
     */
    List<EngineDevice> devices(String wanted);

    /** Whether {@code precision=auto} is sure to mean f32 on this available device. */
    boolean picksF32(String device);

    /** Loads and compiles the model and binds the buffers. The caller closes the session. */
    Session open(ModelFile model, Settings settings, Buffers buffers, boolean profiled);

    /** How another program sets the engine up as {@link #open} does, for the model in the named file. */
    EngineRecipe recipe(String file, List<Port> ports, List<Shape> shapes, Settings settings);

    /** What a session reads and writes, by index. The engine allocates the outputs that have no buffer here. */
    record Buffers(List<Tensor> inputs, Map<Integer, Tensor> outputs) {
        void bindTo(Session session) {
            for (int i = 0; i < inputs.size(); i++) {
                session.bindInput(i, inputs.get(i));
            }
            outputs.forEach(session::bindOutput);
        }

        List<Shape> inputShapes() {
            return inputs.stream().map(Tensor::shape).toList();
        }
    }

    /** A compiled model bound to its buffers. It serves one caller at a time, and closing it twice does nothing. */
    interface Session extends AutoCloseable {
        /** Reads the inputs and computes every output. One with no buffer is copied, and then gets that copy as its buffer if its size is fixed. */
        void run();

        /** An output of the latest call, which holds until the next; null if it is no tensor of a known type. */
        @Nullable
        Tensor output(int index);

        int outputCount();

        /** Makes later calls copy sequences, maps and strings too, or not. A check needs them, and a timed call must not pay for them. */
        default void readEveryType(boolean on) {}

        /** By index, those outputs of the latest call that could be read. They hold until the next. */
        default Map<Integer, Value> values() {
            Map<Integer, Value> all = new TreeMap<>();
            IntStream.range(0, outputCount())
                    .forEach(index ->
                            Optional.ofNullable(output(index)).ifPresent(tensor -> all.put(index, Value.of(tensor))));
            return all;
        }

        /**
         * Makes later calls read another buffer, which may have another shape if the shapes are dynamic. The session keeps a native
         * handle for each buffer until it is released, so binding one again allocates nothing.
         */
        void bindInput(int index, Tensor values);

        /** Frees the handle for a buffer that this input no longer reads. */
        void releaseInput(int index, Tensor values);

        /** As {@link #bindInput}, for a buffer that later calls write. */
        void bindOutput(int index, Tensor values);

        /** What the engine's profiler saw in the calls after the first few, if the session is profiled. It can be asked once. */
        List<NodeTime> nodeTimes(int warmUpCalls);

        Placement placement();

        @Override
        void close();
    }

    /** The mean time that a call spends in one node of the optimized graph. The kernel is empty where the engine does not name it. */
    record NodeTime(String node, String operator, String kernel, double seconds) {}

    /** Where and how a session really computes. {@code threads} is null on a device that has no thread count. */
    record Placement(
            String device,
            String deviceName,
            String precision,
            @Nullable Integer threads,
            ShapeMode shapes) {}
}
