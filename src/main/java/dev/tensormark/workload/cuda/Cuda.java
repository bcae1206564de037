package dev.tensormark.workload.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.workload.NativeCode;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.apache.commons.lang3.StringUtils;

/** The CUDA driver, through JCuda. Only the first device is used; {@code CUDA_VISIBLE_DEVICES} chooses it. */
public final class Cuda {
    private static final int MAX_NAME_BYTES = 256;

    private Cuda() {}

    /**
     * The device's full name.
     *
     * @throws UnavailableException with the reason, if there is no device to use
     */
    public static String deviceName() {
        byte[] name = new byte[MAX_NAME_BYTES];
        CUdevice device = device();
        check(JCudaDriver.cuDeviceGetName(name, name.length, device), "cuDeviceGetName");
        return StringUtils.substringBefore(new String(name, UTF_8), 0);
    }

    static CUdevice device() {
        int status;
        try {
            status = JCudaDriver.cuInit(0);
        } catch (LinkageError noDriver) {
            throw NativeCode.failure(
                    "JCuda",
                    noDriver,
                    "No CUDA driver could be loaded. CUDA needs an NVIDIA GPU and its driver, on x86-64 Linux or Windows.");
        }
        if (status != CUresult.CUDA_SUCCESS) {
            throw new UnavailableException(
                    "The CUDA driver found no usable GPU (" + CUresult.stringFor(status) + "). Check with nvidia-smi.");
        }
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, 0), "cuDeviceGet");
        return device;
    }

    static void check(int status, String call) {
        if (status != CUresult.CUDA_SUCCESS) {
            throw new WorkloadException(call + " failed with " + CUresult.stringFor(status) + ".");
        }
    }
}
