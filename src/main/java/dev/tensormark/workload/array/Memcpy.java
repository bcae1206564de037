package dev.tensormark.workload.array;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Copies between direct buffers. For large blocks the C library's routine takes a fifth less time than the JVM's. */
final class Memcpy {
    /** For less, the native calls cost more than they save. */
    private static final int NATIVE_FROM_BYTES = 1 << 15;

    /** For a longer piece glibc turns to another way of copying, which was up to a fifth slower. */
    private static final int PIECE_BYTES = 1 << 17;

    private Memcpy() {}

    /** The ranges must not overlap. */
    static void copy(ByteBuffer source, int from, ByteBuffer target, int to, int length) {
        if (length < NATIVE_FROM_BYTES || !Platform.is64Bit()) {
            target.put(to, source, from, length);
            return;
        }
        try {
            long into = address(target, to, length);
            long outOf = address(source, from, length);
            for (long done = 0; done < length; done += PIECE_BYTES) {
                Libc.memcpy(into + done, outOf + done, Math.min(PIECE_BYTES, length - done));
            }
        } finally {
            Reference.reachabilityFence(source);
            Reference.reachabilityFence(target);
        }
    }

    private static long address(ByteBuffer buffer, int offset, int length) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer))
                + Objects.checkFromIndexSize(offset, length, buffer.limit());
    }

    private static final class Libc {
        static {
            Native.register(Libc.class, Platform.C_LIBRARY_NAME);
        }

        static native void memcpy(long target, long source, long length);
    }
}
