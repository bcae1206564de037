package dev.tensormark.workload.array;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Copies host arrays of one size, one after another, into a buffer. A large copy gives each thread a part of its own,
 * which tends to stay in that core's cache, and a thread that is done takes chunks from the others' parts.
 */
final class HostCopy {
    /** For less, waking another thread takes longer than it saves. */
    private static final int BYTES_FOR_A_THREAD = 1 << 19;

    /** More only compete for the memory bus. */
    private static final int MAX_THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    private static final int CHUNK_BYTES = 1 << 17;

    /** Keeps each part's counter on a cache line of its own. */
    private static final int COUNTER_SPACING = 32;

    private final List<? extends FloatArray> sources;
    private final ByteBuffer target;
    private final int total;
    private final int chunks;
    private final int parts;
    private final AtomicIntegerArray taken;
    private final AtomicInteger done = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    private HostCopy(List<? extends FloatArray> sources, ByteBuffer target, int total, int parts) {
        this.sources = sources;
        this.target = target;
        this.total = total;
        this.parts = parts;
        chunks = (total - 1) / CHUNK_BYTES + 1;
        taken = new AtomicIntegerArray(parts * COUNTER_SPACING);
    }

    static void gather(List<? extends FloatArray> sources, ByteBuffer target) {
        int each = sources.get(0).bytes;
        int total = each * sources.size();
        int threads = Math.min(MAX_THREADS, total / BYTES_FOR_A_THREAD);
        if (threads > 1) {
            new HostCopy(sources, target, total, threads).runInParallel();
            return;
        }
        for (int i = 0; i < sources.size(); i++) {
            Memcpy.copy(((HostArray) sources.get(i)).block(), 0, target, i * each, each);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yielding only lets a helper finish sooner.
    private void runInParallel() {
        ForkJoinTask<?>[] helpers = new ForkJoinTask<?>[parts];
        for (int part = 1; part < parts; part++) {
            int own = part;
            helpers[part] = ForkJoinTask.adapt(() -> copyFrom(own)).fork();
        }
        copyFrom(0);
        for (int part = parts - 1; part > 0; part--) {
            helpers[part].tryUnfork();
        }
        // Each helper has at most one chunk left. Sleeping and waking would take longer than that.
        while (done.get() < chunks) {
            Thread.yield();
        }
        Throwable failed = failure;
        if (failed != null) {
            throw ExceptionUtils.asRuntimeException(failed);
        }
    }

    private void copyFrom(int ownPart) {
        int copied = 0;
        for (int i = 0; i < parts; i++) {
            int part = (ownPart + i) % parts;
            for (int chunk = take(part); chunk < start(part + 1); chunk = take(part)) {
                copyChunk(chunk);
                copied++;
            }
        }
        done.addAndGet(copied);
    }

    private int take(int part) {
        return start(part) + taken.getAndIncrement(part * COUNTER_SPACING);
    }

    private int start(int part) {
        return part * chunks / parts;
    }

    private void copyChunk(int chunk) {
        int each = sources.get(0).bytes;
        int from = chunk * CHUNK_BYTES;
        int to = from + Math.min(CHUNK_BYTES, total - from);
        try {
            for (int at = from; at < to; ) {
                int length = Math.min(each - at % each, to - at);
                Memcpy.copy(((HostArray) sources.get(at / each)).block(), at % each, target, at, length);
                at += length;
            }
        } catch (RuntimeException | Error e) {
            // The caller waits for every chunk, and then throws this.
            failure = e;
        }
    }
}
