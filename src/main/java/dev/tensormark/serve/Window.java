package dev.tensormark.serve;

import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * A caller's window on a tensor's memory. Its position and limit are the caller's to move, and no engine sees them.
 *
 * @param typed the same memory as floats, longs or ints; the bytes themselves for any other type
 */
record Window(String name, Tensor tensor, ByteBuffer bytes, Buffer typed) {
    static Window of(String name, Tensor tensor, boolean readOnly) {
        ByteBuffer bytes = (readOnly
                        ? tensor.memory().asReadOnlyBuffer()
                        : tensor.memory().duplicate())
                .clear()
                .order(ByteOrder.nativeOrder());
        Buffer typed = switch (tensor.type()) {
            case FLOAT32 -> bytes.asFloatBuffer();
            case INT64 -> bytes.asLongBuffer();
            case INT32 -> bytes.asIntBuffer();
            default -> bytes;
        };
        return new Window(name, tensor, bytes, typed);
    }

    /** By identity, since a tensor's own comparison would read all its values. */
    @SuppressWarnings("ReferenceEquality")
    boolean shows(Tensor other) {
        return tensor == other;
    }

    FloatBuffer asFloats() {
        return (FloatBuffer) as(ElementType.FLOAT32);
    }

    LongBuffer asLongs() {
        return (LongBuffer) as(ElementType.INT64);
    }

    IntBuffer asInts() {
        return (IntBuffer) as(ElementType.INT32);
    }

    private Buffer as(ElementType type) {
        if (tensor.type() != type) {
            throw new IllegalArgumentException("'" + name + "' holds " + tensor.type() + ", not " + type
                    + ". Use that type's buffer, or its bytes.");
        }
        return typed.clear();
    }

    /** Too few values would leave some of the last call's in place. */
    void checkFilled() {
        checkFilled(bytes, "bytes");
        checkFilled(typed, tensor.type().isFloating() ? "floats" : "numbers");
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
