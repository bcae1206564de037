package dev.tensormark.agent;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.stream.LongStream;

/** Counts what the threads other than the caller's allocate. The caller's is JMH's own, which only starts and stops them. */
final class Allocation {
    private Allocation() {}

    /** Since some earlier moment, or a negative number if this JVM does not tell. Before JDK 17.0.9 it misses threads that ended. */
    static long byOthers() {
        try {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            @SuppressWarnings("deprecation") // Its successor is not in Java 8.
            long own = Thread.currentThread().getId();
            return total(threads) - threads.getThreadAllocatedBytes(own);
        } catch (LinkageError | RuntimeException notHotSpot) {
            return -1;
        }
    }

    private static long total(ThreadMXBean threads) {
        try {
            return (Long)
                    ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(threads);
        } catch (ReflectiveOperationException older) {
            return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                    .filter(bytes -> bytes > 0)
                    .sum();
        }
    }
}
