package dev.tensormark.serve.openvino;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/**
 * The functions of {@code libopenvino_c} that we call. An {@code int} result is a status, 0 for success. OpenVINO is
 * built for 64-bit systems only, so {@code size_t} is a {@code long}.
 */
interface CApi extends Library {
    int ov_get_openvino_version(Version version);

    void ov_version_free(Version version);

    @Nullable
    Pointer ov_get_last_err_msg();

    String ov_get_error_info(int status);

    void ov_free(Pointer text);

    int ov_core_create(PointerByReference core);

    void ov_core_free(Pointer core);

    int ov_core_get_available_devices(Pointer core, DeviceList devices);

    void ov_available_devices_free(DeviceList devices);

    int ov_core_get_property(Pointer core, String device, String key, PointerByReference value);

    int ov_core_read_model(Pointer core, String path, @Nullable String weightsPath, PointerByReference model);

    /** Takes arrays of indices and of {@code ov_partial_shape_t}. */
    int ov_model_reshape_by_port_indexes(Pointer model, Pointer indices, Pointer shapes, long count);

    /** Takes the inputs' names and an array of {@code ov_partial_shape_t}. */
    int ov_model_reshape(Pointer model, String[] names, Pointer shapes, long count);

    int ov_model_const_input_by_name(Pointer model, String name, PointerByReference port);

    int ov_compiled_model_input_by_name(Pointer compiled, String name, PointerByReference port);

    void ov_output_const_port_free(Pointer port);

    void ov_model_free(Pointer model);

    int ov_core_compile_model(
            Pointer core,
            Pointer model,
            String device,
            long count,
            PointerByReference compiled,
            Object... keysAndValues);

    int ov_compiled_model_get_property(Pointer compiled, String key, PointerByReference value);

    int ov_compiled_model_create_infer_request(Pointer compiled, PointerByReference request);

    void ov_compiled_model_free(Pointer compiled);

    int ov_tensor_create_from_host_ptr(int type, StaticShape shape, Pointer memory, PointerByReference tensor);

    int ov_tensor_get_element_type(Pointer tensor, IntByReference type);

    int ov_tensor_get_byte_size(Pointer tensor, LongByReference bytes);

    int ov_tensor_get_shape(Pointer tensor, Pointer shape);

    int ov_compiled_model_output_by_index(Pointer compiled, long index, PointerByReference port);

    int ov_const_port_get_shape(Pointer port, Pointer shape);

    int ov_shape_free(Pointer shape);

    int ov_tensor_data(Pointer tensor, PointerByReference memory);

    void ov_tensor_free(Pointer tensor);

    int ov_infer_request_get_output_tensor_by_index(Pointer request, long index, PointerByReference tensor);

    int ov_infer_request_get_profiling_info(Pointer request, Profile profile);

    void ov_profiling_info_list_free(Profile profile);

    void ov_infer_request_free(Pointer request);

    /** {@code ov_version_t}. Pointers, not strings, since the library must free the very memory that it handed out. */
    @Structure.FieldOrder({"buildNumber", "description"})
    final class Version extends Structure {
        public @Nullable Pointer buildNumber;
        public @Nullable Pointer description;
    }

    /** {@code ov_available_devices_t}. */
    @Structure.FieldOrder({"names", "count"})
    final class DeviceList extends Structure {
        public @Nullable Pointer names;
        public long count;
    }

    /** {@code ov_profiling_info_list_t}. A node is six words: its status, two times, its name, kernel and type. */
    @Structure.FieldOrder({"nodes", "count"})
    final class Profile extends Structure {
        public @Nullable Pointer nodes;
        public long count;
    }

    /** {@code ov_shape_t}. */
    @Structure.FieldOrder({"rank", "sizes"})
    final class StaticShape extends Structure implements Structure.ByValue {
        public long rank;
        public @Nullable Pointer sizes;
    }
}
