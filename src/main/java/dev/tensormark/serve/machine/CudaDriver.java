package dev.tensormark.serve.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.tensormark.common.UnavailableException;
import org.apache.commons.lang3.SystemUtils;

/** Asks NVIDIA's driver for its first device. It goes through JNA, so that a service on CUDA needs no JCuda. */
public final class CudaDriver {
    public static final String MISSING =
            "No CUDA driver could be loaded. CUDA needs an NVIDIA GPU and its driver, on x86-64 Linux or Windows.";

    private static final int MAX_NAME_BYTES = 256;

    private CudaDriver() {}

    /** Each function returns 0 for success. */
    interface Api extends Library {
        int cuInit(int flags);

        int cuDeviceGet(int[] device, int ordinal);

        int cuDeviceGetName(byte[] name, int length, int device);
    }

    /**
     * The device's full name.
     *
     * @throws UnavailableException with the reason, if there is no device to use
     */
    public static String deviceName() {
        Api driver;
        try {
            driver = Native.load(SystemUtils.IS_OS_WINDOWS ? "nvcuda" : "libcuda.so.1", Api.class);
        } catch (LinkageError noDriver) {
            throw NativeCode.failure("JNA", noDriver, MISSING);
        }
        int[] device = new int[1];
        byte[] name = new byte[MAX_NAME_BYTES];
        check(driver.cuInit(0));
        check(driver.cuDeviceGet(device, 0));
        check(driver.cuDeviceGetName(name, name.length, device[0]));
        return Native.toString(name, UTF_8);
    }

    private static void check(int status) {
        if (status != 0) {
            throw new UnavailableException(
                    "The CUDA driver found no usable GPU (error " + status + "). Check with nvidia-smi.");
        }
    }
}
