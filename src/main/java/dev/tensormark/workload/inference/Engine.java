package dev.tensormark.workload.inference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An inference runtime. Every method but {@link #devices} may throw {@link UnavailableException}. */
interface Engine {
    String version();

    /** Each device the engine can use here, and each kind it could use but cannot, with the reason. */
    List<EngineDevice> devices();

    /** Loads and compiles the model and binds the buffers. The caller closes the session. */
    Session open(OnnxModel model, InferenceCase settings, Tensor input, List<Tensor> outputs);

    /** A compiled model bound to its buffers. It serves one caller at a time, and closing it twice does nothing. */
    interface Session extends AutoCloseable {
        /** Reads the input buffer and fills the output buffers. */
        void run();

        Placement placement();

        @Override
        void close();
    }

    /** Where and how a session really computes. {@code threads} is null on a device that has no thread count. */
    record Placement(
            String device,
            String deviceName,
            String precision,
            @Nullable Integer threads,
            ShapeMode shapes) {}
}
