package dev.tensormark.workload.cuda;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.machine.CudaDriver;
import dev.tensormark.serve.machine.NativeCode;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** The CUDA driver, through JCuda. Only the first device is used; {@code CUDA_VISIBLE_DEVICES} chooses it. */
public final class Cuda {

    private Cuda() {}

    /**
     * The device's full name.
     *
     * @throws UnavailableException with the reason, if there is no device to use
     */
    public static String deviceName() {
        // Its workloads need JCuda to load too.
        device();
        return CudaDriver.deviceName();
    }

    static CUdevice device() {
        int status;
        try {
            status = JCudaDriver.cuInit(0);
        } catch (LinkageError noDriver) {
            throw NativeCode.failure("JCuda", noDriver, CudaDriver.MISSING);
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
