package dev.tensormark.device;

/**
 * The CUDA driver.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Cuda {
    private Cuda() {}

    public static String deviceName() {
        return dev.tensormark.workload.cuda.Cuda.deviceName();
    }
}
