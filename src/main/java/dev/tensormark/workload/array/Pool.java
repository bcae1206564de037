package dev.tensormark.workload.array;

import dev.tensormark.common.UnavailableException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Keeps released blocks for reuse, up to a limit. Sizes are rounded up by at most a quarter, so that arrays of nearly
 * the same size share blocks.
 */
final class Pool<B> {
    /** A Java buffer's limit, less room to align it. */
    static final int MAX_BYTES = Integer.MAX_VALUE - 127;

    private static final int SMALLEST_BYTES = 256;
    private static final int CLASSES_IN_A_DOUBLING = 4;

    private final Memory<B> memory;
    private final long idleLimit;
    private final List<ArrayDeque<B>> idle =
            Stream.generate(ArrayDeque<B>::new).limit(sizeClass(MAX_BYTES) + 1L).toList();
    private long idleBytes;
    private long usedBytes;
    private long peakUsedBytes;
    private boolean closed;

    interface Memory<B> {
        /** Empty if there is too little left. */
        Optional<B> allocate(int bytes);

        void free(B block);

        /** What the user can do about too little. */
        String advice();
    }

    Pool(Memory<B> memory, long idleLimit) {
        this.memory = memory;
        this.idleLimit = idleLimit;
    }

    /** @throws UnavailableException if the memory runs out */
    B take(int bytes) {
        int sizeClass = sizeClass(bytes);
        int capacity = capacity(sizeClass);
        B block = idle.get(sizeClass).pollLast();
        if (block == null) {
            block = allocate(capacity);
        } else {
            idleBytes -= capacity;
        }
        usedBytes += capacity;
        peakUsedBytes = Math.max(peakUsedBytes, usedBytes);
        return block;
    }

    /** Takes back a block that was taken for so many bytes. */
    void giveBack(B block, int bytes) {
        int sizeClass = sizeClass(bytes);
        int capacity = capacity(sizeClass);
        usedBytes -= capacity;
        if (closed || capacity > idleLimit) {
            memory.free(block);
            return;
        }
        if (idleBytes + capacity > idleLimit) {
            freeIdle();
        }
        idle.get(sizeClass).addLast(block);
        idleBytes += capacity;
    }

    long peakUsedBytes() {
        return peakUsedBytes;
    }

    /** Frees the idle blocks now, and the others as they come back. */
    void close() {
        closed = true;
        freeIdle();
    }

    private B allocate(int capacity) {
        return memory.allocate(capacity)
                .or(() -> {
                    freeIdle();
                    return memory.allocate(capacity);
                })
                .orElseThrow(() -> new UnavailableException("Out of memory for an array of "
                        + FileUtils.byteCountToDisplaySize(capacity) + ". " + memory.advice()));
    }

    private void freeIdle() {
        idleBytes = 0;
        for (ArrayDeque<B> blocks : idle) {
            while (!blocks.isEmpty()) {
                memory.free(blocks.removeLast());
            }
        }
    }

    /** The position of the size's highest bit, and the two bits below it. */
    private static int sizeClass(int bytes) {
        int last = Math.max(bytes, SMALLEST_BYTES) - 1;
        int shift = Integer.SIZE - 3 - Integer.numberOfLeadingZeros(last);
        return shift * CLASSES_IN_A_DOUBLING + (last >> shift) % CLASSES_IN_A_DOUBLING;
    }

    private static int capacity(int sizeClass) {
        long steps = CLASSES_IN_A_DOUBLING + sizeClass % CLASSES_IN_A_DOUBLING + 1L;
        return (int) Math.min(MAX_BYTES, steps << (sizeClass / CLASSES_IN_A_DOUBLING));
    }
}
