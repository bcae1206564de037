package dev.tensormark.workload.inference;

/**
 * The MetricGAN+ mask network, with untrained weights.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class MetricGan {
    private MetricGan() {}

    public static byte[] toOnnx() {
        return dev.tensormark.workload.inference.model.MetricGan.toOnnx();
    }
}
