package dev.tensormark.workload.dataset;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.commons.lang3.reflect.FieldUtils;

/** A part of a file mapped into memory as an Arrow buffer. It is unmapped when the last vector on it is closed. */
record Mapping(long offset, ByteBuffer bytes, ArrowBuf buffer) {
    static Mapping of(FileChannel file, long offset, long end, BufferAllocator allocator) throws IOException {
        MappedByteBuffer bytes = file.map(FileChannel.MapMode.READ_ONLY, offset, end - offset);
        ForeignAllocation mapped = new ForeignAllocation(bytes.capacity(), MemoryUtil.getByteBufferAddress(bytes)) {
            @Override
            protected void release0() {
                unmap(bytes);
            }
        };
        return new Mapping(offset, bytes, allocator.wrapForeignAllocation(mapped));
    }

    /** Left to the collector, a deleted file would keep its disk space, and Windows would not delete it at all. */
    private static void unmap(MappedByteBuffer bytes) {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Object instance = FieldUtils.readDeclaredStaticField(unsafe, "theUnsafe", true);
            unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance, bytes);
        } catch (ReflectiveOperationException leftToTheCollector) {
            // This JVM has no way to unmap sooner.
        }
    }
}
