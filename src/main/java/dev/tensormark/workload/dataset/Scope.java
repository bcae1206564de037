package dev.tensormark.workload.dataset;

import dev.tensormark.common.UnavailableException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;

/** Owns vectors and other native objects, and closes them together, the newest first. */
final class Scope implements AutoCloseable {

    static final String JVM_OPTION = "--add-opens=java.base/java.nio=ALL-UNNAMED";

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    /**
     * The allocator that all datasets share.
     *
     * @throws UnavailableException if this JVM keeps Arrow from its memory
     */
    static BufferAllocator allocator() {
        if (!ByteBuffer.class.getModule().isOpen("java.nio", Scope.class.getModule())) {
            throw new UnavailableException("Arrow needs the JVM option " + JVM_OPTION + ".");
        }
        return Shared.ALLOCATOR;
    }

    <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    @Override
    public void close() {
        try {
            AutoCloseables.close(owned);
        } catch (Exception e) {
            throw new IllegalStateException("Cannot release a batch's memory", e);
        } finally {
            owned.clear();
        }
    }

    private static final class Shared {
        static final BufferAllocator ALLOCATOR = new RootAllocator();
    }
}
