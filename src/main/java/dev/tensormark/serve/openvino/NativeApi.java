package dev.tensormark.serve.openvino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.machine.NativeCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The loaded C library, and its conventions for errors, handles and strings. Loaded once a process. */
final class NativeApi {
    private static final Map<String, Object> OPTIONS = Map.of(Library.OPTION_STRING_ENCODING, UTF_8.name());
    private static final Pattern VERSION = Pattern.compile("(\\d{4})\\.(\\d+)\\.\\d+");
    private static final Pattern SOURCE_LOCATION = Pattern.compile("(Exception from|Check '.*' failed at) \\S+:\\d+:");

    /** JNA unloads a library that is no longer referred to. */
    private static final List<NativeLibrary> HELPERS = new ArrayList<>();

    private static @Nullable NativeApi instance;

    final CApi c;
    final String version;

    private NativeApi(CApi c) {
        this.c = c;
        CApi.Version answer = new CApi.Version();
        check(c.ov_get_openvino_version(answer), "tell its version");
        version = supportedVersion(requireNonNull(answer.buildNumber).getString(0));
        c.ov_version_free(answer);
    }

    /** @throws UnavailableException if no usable library is found */
    static synchronized NativeApi get() {
        if (instance == null) {
            instance = load(OpenVinoInstall.find());
        }
        return instance;
    }

    private static NativeApi load(OpenVinoInstall install) {
        String library = install.library().toString();
        try {
            install.helpers().forEach(helper -> HELPERS.add(NativeLibrary.getInstance(helper.toString())));
            NativeApi api = new NativeApi(Native.load(library, CApi.class, OPTIONS));
            Native.register(Direct.class, NativeLibrary.getInstance(library, OPTIONS));
            return api;
        } catch (LinkageError e) {
            String cause = String.valueOf(e.getMessage()).lines().limit(2).collect(joining(" "));
            throw NativeCode.failure("JNA", e, "OpenVINO cannot be loaded: " + cause + ". " + install.advice());
        }
    }

    /** Element types were renumbered in 2025.1: an older library would read our floats as another type. */
    static String supportedVersion(String buildNumber) {
        Matcher parts = VERSION.matcher(buildNumber);
        if (!parts.lookingAt() || Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2)) < 202_501) {
            throw new UnavailableException(
                    "OpenVINO " + buildNumber + " is too old: 2025.1 or later is needed. " + OpenVinoInstall.ADVICE);
        }
        return parts.group();
    }

    void check(int status, String action) {
        if (status == 0) {
            return;
        }
        // The last message is shared by the process and may be an older call's, so the status is always given.
        Pointer message = c.ov_get_last_err_msg();
        String detail =
                message == null ? "" : SOURCE_LOCATION.matcher(take(message)).replaceAll("");
        throw new WorkloadException(StringUtils.normalizeSpace(
                "OpenVINO could not " + action + " (" + c.ov_get_error_info(status) + "). " + detail));
    }

    /** Calls a function that returns a new handle through its last argument. The caller frees the handle. */
    Pointer create(String action, ToIntFunction<PointerByReference> function) {
        PointerByReference handle = new PointerByReference();
        check(function.applyAsInt(handle), action);
        return handle.getValue();
    }

    /** Whether a function that looks for a port finds one. */
    boolean findsPort(ToIntFunction<PointerByReference> function) {
        PointerByReference port = new PointerByReference();
        boolean found = function.applyAsInt(port) == 0;
        if (found) {
            c.ov_output_const_port_free(port.getValue());
        }
        return found;
    }

    String text(String action, ToIntFunction<PointerByReference> function) {
        return take(create(action, function)).strip();
    }

    void infer(Pointer request) {
        check(Direct.ov_infer_request_infer(request), "run the model");
    }

    static Memory copyOf(long[] values) {
        Memory memory = new Memory((long) Long.BYTES * Math.max(1, values.length));
        memory.write(0, values, 0, values.length);
        return memory;
    }

    private String take(Pointer text) {
        String copy = text.getString(0, UTF_8.name());
        c.ov_free(text);
        return copy;
    }

    /** The timed calls are mapped directly: a call through a JNA interface goes by reflection and allocates. */
    static final class Direct {
        static native int ov_infer_request_infer(Pointer request);

        static native int ov_infer_request_set_tensor(Pointer request, Pointer name, Pointer tensor);

        static native int ov_infer_request_set_input_tensor_by_index(Pointer request, long index, Pointer tensor);

        static native int ov_infer_request_set_output_tensor_by_index(Pointer request, long index, Pointer tensor);
    }
}
