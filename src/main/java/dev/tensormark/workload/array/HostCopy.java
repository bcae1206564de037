package dev.tensormark.workload.array;

import dev.tensormark.common.Team;
import java.nio.ByteBuffer;
import java.util.List;

/** Copies host arrays of one size, one after another, into a buffer. A large copy gives each thread an equal part. */
final class HostCopy {
    /** For less, handing a part to a thread that is awake takes longer than it saves. */
    private static final int BYTES_FOR_A_THREAD = 1 << 17;

    /** The same for a thread that must be woken. */
    private static final int BYTES_TO_WAKE_A_THREAD = 1 << 20;

    /** More only compete for the memory bus. */
    private static final int MAX_THREADS = 8;

    /** Parts start on a page's boundary, so that no two threads write to one cache line. */
    private static final int PAGE_BYTES = 1 << 12;

    private final Team team =
            new Team(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));

    void gather(List<? extends FloatArray> sources, ByteBuffer target) {
        int total = sources.get(0).bytes * sources.size();
        if (total < 2 * BYTES_FOR_A_THREAD) {
            copy(sources, target, 0, total);
            return;
        }
        int worthwhile = total / (team.isBusy() ? BYTES_FOR_A_THREAD : BYTES_TO_WAKE_A_THREAD);
        int parts = Math.max(1, Math.min(team.size(), worthwhile));
        int each = total / parts / PAGE_BYTES * PAGE_BYTES;
        team.forEach(parts, part -> copy(sources, target, part * each, part == parts - 1 ? total : (part + 1) * each));
    }

    /** Fills the target's bytes from one offset to the other. */
    private static void copy(List<? extends FloatArray> sources, ByteBuffer target, int from, int to) {
        int each = sources.get(0).bytes;
        int skipped = from % each;
        for (int i = from / each, at = from; at < to; i++, skipped = 0) {
            int length = Math.min(each - skipped, to - at);
            Memcpy.copy(((HostArray) sources.get(i)).block(), skipped, target, at, length);
            at += length;
        }
    }
}
