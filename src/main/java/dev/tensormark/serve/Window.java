package dev.tensormark.serve;

import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** A caller's window on a tensor's memory. Its position and limit are the caller's to move, and no engine sees them. */
record Window(String name, Tensor tensor, ByteBuffer bytes, FloatBuffer floats) {
    static Window of(String name, Tensor tensor, boolean readOnly) {
        ByteBuffer bytes = (readOnly
                        ? tensor.memory().asReadOnlyBuffer()
                        : tensor.memory().duplicate())
                .clear()
                .order(ByteOrder.nativeOrder());
        return new Window(name, tensor, bytes, bytes.asFloatBuffer());
    }

    /** By identity, since a tensor's own comparison would read all its values. */
    @SuppressWarnings("ReferenceEquality")
    boolean shows(Tensor other) {
        return tensor == other;
    }

    FloatBuffer asFloats() {
        if (tensor.type() != ElementType.FLOAT32) {
            throw new IllegalArgumentException(
                    "'" + name + "' holds " + tensor.type() + ", not float32. Use its bytes.");
        }
        return floats.clear();
    }

    /** Too few values would leave some of the last call's in place. */
    void checkFilled() {
        checkFilled(bytes, "bytes");
        checkFilled(floats, "floats");
    }

    private void checkFilled(Buffer buffer, String unit) {
        int written = buffer.position();
        buffer.clear();
        if (written != 0 && written != buffer.capacity()) {
            throw new IllegalArgumentException("The input '" + name + "' is " + tensor.shape() + ", which takes "
                    + buffer.capacity() + " " + unit + ", and was given " + written + ".");
        }
    }
}
