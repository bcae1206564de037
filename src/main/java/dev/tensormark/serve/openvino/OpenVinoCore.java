package dev.tensormark.serve.openvino;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.tensormark.common.Shape;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An OpenVINO core: it lists devices and compiles models. Owns one native handle; closing twice does nothing. Not for
 * use by several threads at once. A failed native call throws {@link WorkloadException}.
 */
public final class OpenVinoCore implements AutoCloseable {
    private final NativeApi api;
    private @Nullable Pointer handle;

    private OpenVinoCore(NativeApi api) {
        this.api = api;
        handle = api.create("start", api.c::ov_core_create);
    }

    /** A new core. Throws {@link UnavailableException} if no usable library is found. */
    public static OpenVinoCore create() {
        return new OpenVinoCore(NativeApi.get());
    }

    /** Such as {@code 2026.4.0}. Throws {@link UnavailableException} if no usable library is found. */
    public static String version() {
        return NativeApi.get().version;
    }

    /** OpenVINO's names for the devices here, such as {@code CPU} and {@code GPU.1}. */
    public List<String> availableDevices() {
        CApi.DeviceList devices = new CApi.DeviceList();
        api.check(api.c.ov_core_get_available_devices(open(), devices), "list its devices");
        try {
            return devices.count == 0
                    ? List.of()
                    : List.of(requireNonNull(devices.names).getStringArray(0, (int) devices.count));
        } finally {
            api.c.ov_available_devices_free(devices);
        }
    }

    public String property(String device, String key) {
        return api.text(
                "read " + key + " of " + device, value -> api.c.ov_core_get_property(open(), device, key, value));
    }

    /**
     * Reads and compiles a model. The caller closes the result, before this core.
     *
     * @param names of the inputs, of which the model may lack some; empty to find inputs by position
     * @param inputShapes the sizes to fix inputs at, by index; the others stay as the file declares them
     */
    public CompiledModel compile(
            Path file,
            List<String> names,
            Map<Integer, Shape> inputShapes,
            String device,
            Map<String, String> properties) {
        Pointer model =
                api.create("read the model", out -> api.c.ov_core_read_model(open(), file.toString(), null, out));
        try {
            if (names.isEmpty()) {
                reshapeByPosition(model, inputShapes);
            } else {
                reshapeByName(model, names, inputShapes);
            }
            Object[] pairs = properties.entrySet().stream()
                    .flatMap(property -> Stream.of(property.getKey(), property.getValue()))
                    .toArray();
            Pointer compiled = api.create(
                    "compile the model for " + device,
                    out -> api.c.ov_core_compile_model(open(), model, device, pairs.length, out, pairs));
            return new CompiledModel(api, compiled);
        } finally {
            api.c.ov_model_free(model);
        }
    }

    private void reshapeByPosition(Pointer model, Map<Integer, Shape> inputShapes) {
        long[] positions =
                inputShapes.keySet().stream().mapToLong(index -> index).toArray();
        try (Memory indices = NativeApi.copyOf(positions)) {
            reshape(
                    inputShapes.values(),
                    shapes -> api.c.ov_model_reshape_by_port_indexes(model, indices, shapes, positions.length));
        }
    }

    private void reshapeByName(Pointer model, List<String> names, Map<Integer, Shape> inputShapes) {
        Map<String, Shape> used = new LinkedHashMap<>();
        inputShapes.forEach((index, shape) -> used.put(names.get(index), shape));
        used.keySet().removeIf(name -> !api.findsPort(port -> api.c.ov_model_const_input_by_name(model, name, port)));
        String[] usedNames = used.keySet().toArray(String[]::new);
        reshape(used.values(), shapes -> api.c.ov_model_reshape(model, usedNames, shapes, usedNames.length));
    }

    /** An {@code ov_partial_shape_t} is three words: the bounds of the rank, and a pointer to the bounds of each size. */
    private void reshape(Collection<Shape> shapes, ToIntFunction<Pointer> function) {
        if (shapes.isEmpty()) {
            return;
        }
        long[] allBounds = shapes.stream()
                .flatMap(shape -> shape.sizes().stream())
                .flatMapToLong(size -> LongStream.of(size, size))
                .toArray();
        try (Memory bounds = NativeApi.copyOf(allBounds)) {
            LongStream.Builder words = LongStream.builder();
            long next = Pointer.nativeValue(bounds);
            for (Shape shape : shapes) {
                int rank = shape.sizes().size();
                words.add(rank).add(rank).add(next);
                next += 2L * rank * Long.BYTES;
            }
            try (Memory partialShapes = NativeApi.copyOf(words.build().toArray())) {
                api.check(function.applyAsInt(partialShapes), "fix the inputs' shapes at " + shapes);
            }
        }
    }

    @Override
    public void close() {
        if (handle != null) {
            api.c.ov_core_free(handle);
            handle = null;
        }
    }

    private Pointer open() {
        if (handle == null) {
            throw new IllegalStateException("The OpenVINO core is closed.");
        }
        return handle;
    }
}
