package dev.tensormark.serve.openvino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled model with one inference request. Owns both, and the tensors that wrap its buffers; closing twice does nothing. Not for use by
 * several threads at once.
 */
public final class CompiledModel implements AutoCloseable {
    private final NativeApi api;
    private final Pointer model;
    private final Pointer request;
    private final Set<Binding> bindings = new HashSet<>();
    private boolean closed;

    CompiledModel(NativeApi api, Pointer model) {
        this.api = api;
        this.model = model;
        try {
            request = api.create("create a request", out -> api.c.ov_compiled_model_create_infer_request(model, out));
        } catch (RuntimeException e) {
            api.c.ov_compiled_model_free(model);
            throw e;
        }
    }

    public String property(String key) {
        checkOpen();
        return api.text("read " + key, value -> api.c.ov_compiled_model_get_property(model, key, value));
    }

    /** A buffer that OpenVINO has wrapped for one input or output. The model closes those that are still open. */
    public final class Binding implements AutoCloseable {
        /** OpenVINO only borrows the buffer, so it must stay reachable for as long as OpenVINO may use it. */
        private final Tensor values;

        private final Pointer tensor;
        private final ToIntFunction<Pointer> attach;
        private final String action;

        private Binding(Tensor values, Pointer tensor, ToIntFunction<Pointer> attach) {
            this.values = values;
            this.tensor = tensor;
            this.attach = attach;
            action = "bind a buffer of " + values.shape();
        }

        /** Makes later calls use the buffer. It copies and allocates nothing. */
        public void bind() {
            checkOpen();
            api.check(attach.applyAsInt(tensor), action);
        }

        @Override
        public void close() {
            if (bindings.remove(this)) {
                try {
                    api.c.ov_tensor_free(tensor);
                } finally {
                    Reference.reachabilityFence(values);
                }
            }
        }
    }

    public Binding input(int index, Tensor values) {
        return wrap(
                values, tensor -> NativeApi.Direct.ov_infer_request_set_input_tensor_by_index(request, index, tensor));
    }

    /** The same by name. It does nothing if the model has no use for such an input. */
    public Binding input(String name, Tensor values) {
        checkOpen();
        if (!api.findsPort(port -> api.c.ov_compiled_model_input_by_name(model, name, port))) {
            return wrap(values, tensor -> 0);
        }
        byte[] bytes = Native.toByteArray(name, UTF_8);
        Memory text = new Memory(bytes.length);
        text.write(0, bytes, 0, bytes.length);
        return wrap(values, tensor -> NativeApi.Direct.ov_infer_request_set_tensor(request, text, tensor));
    }

    public Binding output(int index, Tensor values) {
        return wrap(
                values, tensor -> NativeApi.Direct.ov_infer_request_set_output_tensor_by_index(request, index, tensor));
    }

    /** One node of the compiled graph, with its mean time over all calls. */
    public record Node(String name, String kernel, String type, long micros) {}

    /** The nodes that ran, if the model was compiled with {@code PERF_COUNT}. */
    public List<Node> profile() {
        checkOpen();
        CApi.Profile profile = new CApi.Profile();
        api.check(api.c.ov_infer_request_get_profiling_info(request, profile), "read its profile");
        try {
            return LongStream.range(0, profile.count)
                    .mapToObj(index -> requireNonNull(profile.nodes).share(index * 6 * Long.BYTES))
                    .filter(node -> node.getLong(Long.BYTES) > 0)
                    .map(node -> new Node(text(node, 3), text(node, 4), text(node, 5), node.getLong(Long.BYTES)))
                    .toList();
        } finally {
            api.c.ov_profiling_info_list_free(profile);
        }
    }

    private static String text(Pointer struct, long word) {
        return struct.getPointer(word * Long.BYTES).getString(0, UTF_8.name());
    }

    /** Runs the model and waits for it. Allocates nothing on the heap. */
    public void infer() {
        checkOpen();
        api.infer(request);
    }

    /** The last call's output, in OpenVINO's own memory, until the next call; null if its element type is not one that we know. */
    public @Nullable Tensor peekAt(int index) {
        checkOpen();
        Pointer tensor = api.create(
                "get an output", out -> api.c.ov_infer_request_get_output_tensor_by_index(request, index, out));
        try {
            IntByReference code = new IntByReference();
            api.check(api.c.ov_tensor_get_element_type(tensor, code), "read an output");
            ElementType type = ElementType.find(known -> known.openVino == code.getValue());
            if (type == null) {
                return null;
            }
            long bytes = bytesOf(tensor);
            // It has no shape to give for a scalar.
            Shape shape = requireNonNullElse(
                    shape(out -> api.c.ov_tensor_get_shape(tensor, out)),
                    bytes == type.bytes() ? Shape.of() : Shape.of(bytes / type.bytes()));
            return new Tensor(
                    type,
                    shape,
                    bytes == 0
                            ? ByteBuffer.allocate(0)
                            : api.create("read an output", out -> api.c.ov_tensor_data(tensor, out))
                                    .getByteBuffer(0, bytes));
        } finally {
            api.c.ov_tensor_free(tensor);
        }
    }

    /** Whether the compiler knows an output's size. It would quietly shrink a buffer that is given for any other. */
    public boolean hasAFixedSize(int output) {
        checkOpen();
        Pointer port = api.create("find an output", out -> api.c.ov_compiled_model_output_by_index(model, output, out));
        try {
            return shape(out -> api.c.ov_const_port_get_shape(port, out)) != null;
        } finally {
            api.c.ov_output_const_port_free(port);
        }
    }

    /** Calls a function that fills an {@code ov_shape_t}, which is a rank and a pointer to the sizes. Null if it fails. */
    private @Nullable Shape shape(ToIntFunction<Pointer> function) {
        try (Memory struct = new Memory(2L * Long.BYTES)) {
            if (function.applyAsInt(struct) != 0) {
                return null;
            }
            Shape shape = Shape.of(struct.getPointer(Long.BYTES).getLongArray(0, (int) struct.getLong(0)));
            api.check(api.c.ov_shape_free(struct), "free a shape");
            return shape;
        }
    }

    private long bytesOf(Pointer tensor) {
        LongByReference bytes = new LongByReference();
        api.check(api.c.ov_tensor_get_byte_size(tensor, bytes), "read a tensor's size");
        return bytes.getValue();
    }

    private Binding wrap(Tensor values, ToIntFunction<Pointer> attach) {
        checkOpen();
        if (!values.memory().isDirect()) {
            throw new IllegalArgumentException("OpenVINO needs a direct buffer.");
        }
        Shape shape = values.shape();
        Pointer tensor;
        try (Memory sizes = NativeApi.copyOf(shape.toArray())) {
            CApi.StaticShape nativeShape = new CApi.StaticShape();
            nativeShape.rank = shape.sizes().size();
            nativeShape.sizes = sizes;
            Pointer memory = Native.getDirectBufferPointer(values.memory());
            tensor = api.create(
                    "wrap a buffer",
                    out -> api.c.ov_tensor_create_from_host_ptr(values.type().openVino, nativeShape, memory, out));
        }
        Binding binding = new Binding(values, tensor, attach);
        bindings.add(binding);
        if (bytesOf(tensor) != values.memory().capacity()) {
            throw new IllegalArgumentException("The buffer is not the size of a tensor of " + shape + ".");
        }
        return binding;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            api.c.ov_infer_request_free(request);
            api.c.ov_compiled_model_free(model);
            List.copyOf(bindings).forEach(Binding::close);
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The compiled model is closed.");
        }
    }
}
