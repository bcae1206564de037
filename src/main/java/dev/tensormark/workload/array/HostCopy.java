package dev.tensormark.workload.array;

import dev.tensormark.common.Team;
import java.nio.ByteBuffer;
import java.util.List;

/** Copies host arrays of one size, one after another, into a buffer. A large copy is cut into pieces, which several threads share. */
final class HostCopy {
    /** For less, handing a piece to a thread that is awake takes longer than it saves. */
    private static final int SHORTEST_PIECE = 1 << 17;

    /** A thread that wakes late holds up the others for one piece. */
    private static final int LONGEST_PIECE = 1 << 19;

    /** For less, waking a thread takes longer than it saves. */
    private static final int BYTES_TO_WAKE_A_THREAD = 1 << 20;

    /** Reaching an array takes at least as long as copying so many bytes, which is most of the work where the arrays are tiny. */
    private static final int BYTES_TO_REACH_AN_ARRAY = 256;

    /** More only compete for the memory bus. */
    private static final int MAX_THREADS = 8;

    private final Team team =
            new Team(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));

    void gather(List<? extends FloatArray> sources, ByteBuffer target) {
        int total = sources.get(0).bytes * sources.size();
        long work = total + (long) BYTES_TO_REACH_AN_ARRAY * sources.size();
        if (work < 2 * SHORTEST_PIECE) {
            copy(sources, target, 0, total);
            return;
        }
        int pieces = piecesOf(work);
        // Pieces start on a cache line, so that no two threads write to the same line.
        int each = total / pieces / HostMemory.CACHE_LINE * HostMemory.CACHE_LINE;
        team.forEach(pieces, i -> copy(sources, target, i * each, i == pieces - 1 ? total : (i + 1) * each));
    }

    /** How many pieces to cut: one for each thread that is worth using, or an equal number for each if all are. */
    private int piecesOf(long work) {
        int threads = (int) Math.max(1, work / (team.isBusy() ? SHORTEST_PIECE : BYTES_TO_WAKE_A_THREAD));
        return threads < team.size() ? threads : (int) ((work - 1) / team.size() / LONGEST_PIECE + 1) * team.size();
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
