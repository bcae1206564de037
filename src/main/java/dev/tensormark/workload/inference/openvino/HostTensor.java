package dev.tensormark.workload.inference.openvino;

import dev.tensormark.common.Shape;
import java.nio.ByteBuffer;

/**
 * An array in host memory.
 *
 * @param elementType OpenVINO's {@code ov_element_type_e}, as numbered since 2025.1: 4 is float32
 * @param memory a direct buffer of exactly the array's size, in native byte order
 */
public record HostTensor(int elementType, Shape shape, ByteBuffer memory) {
    public HostTensor {
        if (!memory.isDirect()) {
            throw new IllegalArgumentException("OpenVINO needs a direct buffer.");
        }
    }
}
