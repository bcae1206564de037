package dev.tensormark.agent;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Ends the calls of a traced case, and reads the probes after 0, 1, 2, 4, ... of them. Two sides that get to the same number can
 * then be compared call for call. It is on the boot class path, beside {@link Probes}.
 */
public final class TracedCalls {
    /** A fast benchmark makes enough calls to meet a path that is taken once in a thousand. */
    private static final int MOST_CALLS = 1024;

    private static final long USUAL_NANOS = 10_000_000;

    /** A first call that takes this long is the only one. Single shots may take as long together. */
    private static final long LONGEST_NANOS = 2_000_000_000;

    /** What the calling thread has allocated. Looking up the JVM's bean allocates too, so that is done once, outside every span. */
    private static final LongSupplier ALLOCATED = allocationCounter();

    private static volatile TracedCalls current = new TracedCalls(false);

    /** For each span between two readings: the instructions of a call, and the bytes that it allocated on the calling thread. */
    public final List<double[]> spans = new ArrayList<>();

    private final boolean singleShots;
    private final ThreadLocal<AtomicLong> made = ThreadLocal.withInitial(AtomicLong::new);
    private Map<Integer, long[]> atStart = new TreeMap<>();
    private Map<Integer, long[]> atEnd = new TreeMap<>();
    private long callsAtStart;
    private long callsAtEnd;
    private long lastReading = -1;
    private long instructions;
    private long bytes;
    private long since;

    /** The first thread to reach a reading decides for all, so that a producer and its consumer make as many calls. */
    private volatile long limit = Long.MAX_VALUE;

    private TracedCalls(boolean singleShots) {
        this.singleShots = singleShots;
    }

    public static TracedCalls begin(boolean singleShots) {
        Probes.lane = 0;
        current = new TracedCalls(singleShots);
        return current;
    }

    /** JMH's loop asks this before each call. */
    public static boolean areEnough() {
        AtomicLong calls = current.made.get();
        if (Long.bitCount(calls.get()) <= 1) {
            current.read(calls.get());
        }
        if (calls.get() >= current.limit) {
            return true;
        }
        calls.incrementAndGet();
        return false;
    }

    /** JMH's loop says this when it is left, before any tear-down. */
    public static void end() {
        current.endAfter(current.made.get().get());
    }

    private synchronized void endAfter(long calls) {
        if (Long.bitCount(calls) == 1) {
            read(calls);
        }
        atEnd = counts();
        callsAtEnd = Math.max(callsAtEnd, calls);
    }

    private synchronized void read(long calls) {
        if (calls <= lastReading) {
            return;
        }
        long allocated = ALLOCATED.getAsLong();
        Map<Integer, long[]> counts = counts();
        long run = 0;
        for (long[] blocks : counts.values()) {
            for (int block = 0; block < blocks.length; block += 2) {
                run += blocks[block];
            }
        }
        if (calls > 0) {
            double span = (double) (calls - lastReading);
            spans.add(new double[] {(run - instructions) / span, (allocated - bytes) / span});
            boolean counted = !singleShots && calls > 1;
            if (System.nanoTime() - since > (counted ? USUAL_NANOS : LONGEST_NANOS)
                    || (counted && calls >= MOST_CALLS)) {
                limit = calls;
            }
        }
        // The first call loads classes and fills caches, so it counts as set-up unless it is what is timed.
        if (calls == 0 || (calls == 1 && !singleShots && limit > 1)) {
            atStart = counts;
            callsAtStart = calls;
            since = System.nanoTime();
        }
        lastReading = calls;
        instructions = run;
        bytes = ALLOCATED.getAsLong();
    }

    /** How many calls each thread made that count as timed. */
    public synchronized long timedCalls() {
        return callsAtEnd - callsAtStart;
    }

    /** What {@link Probes#COUNTS} gained during them. */
    public synchronized Map<Integer, long[]> timedCounts() {
        Map<Integer, long[]> gained = new TreeMap<>();
        atEnd.forEach((type, counts) -> {
            long[] before = atStart.getOrDefault(type, new long[counts.length]);
            long[] gain = new long[counts.length];
            Arrays.setAll(gain, block -> Math.max(0, counts[block] - before[block]));
            gained.put(type, gain);
        });
        return gained;
    }

    /** A copy of the counts of each class that has run. */
    public static Map<Integer, long[]> counts() {
        Map<Integer, long[]> counts = new TreeMap<>();
        for (int type = 0; type < Probes.COUNTS.length; type++) {
            long[] blocks = Probes.COUNTS[type];
            for (int block = 0; blocks != null && block < blocks.length; block++) {
                if (blocks[block] != 0) {
                    counts.put(type, blocks.clone());
                    break;
                }
            }
        }
        return counts;
    }

    @SuppressWarnings("deprecation") // Its successor is not in Java 8.
    private static LongSupplier allocationCounter() {
        try {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            LongSupplier counter =
                    () -> threads.getThreadAllocatedBytes(Thread.currentThread().getId());
            // A JVM that cannot count throws here.
            long unused = counter.getAsLong();
            return counter;
        } catch (LinkageError | RuntimeException notHotSpot) {
            return () -> 0;
        }
    }
}
