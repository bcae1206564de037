package dev.tensormark.workload.array;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Copies host arrays of one size, one after another, into a buffer. */
final class HostCopy {
    /** Below this, waking another thread takes longer than it saves. */
    private static final int PARALLEL_FROM_BYTES = 2 << 20;

    private static final int CHUNK_BYTES = 1 << 19;

    private HostCopy() {}

    static void gather(List<? extends FloatArray> sources, ByteBuffer target) {
        int each = sources.get(0).bytes;
        int total = each * sources.size();
        if (total < PARALLEL_FROM_BYTES || Runtime.getRuntime().availableProcessors() == 1) {
            for (int i = 0; i < sources.size(); i++) {
                target.put(i * each, ((HostArray) sources.get(i)).block(), 0, each);
            }
            return;
        }
        IntStream.rangeClosed(0, (total - 1) / CHUNK_BYTES).parallel().forEach(chunk -> {
            int from = chunk * CHUNK_BYTES;
            copyRange(sources, each, target, from, from + Math.min(CHUNK_BYTES, total - from));
        });
    }

    private static void copyRange(List<? extends FloatArray> sources, int each, ByteBuffer target, int from, int to) {
        for (int at = from; at < to; ) {
            int length = Math.min(each - at % each, to - at);
            target.put(at, ((HostArray) sources.get(at / each)).block(), at % each, length);
            at += length;
        }
    }
}
