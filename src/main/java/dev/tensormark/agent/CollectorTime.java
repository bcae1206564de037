package dev.tensormark.agent;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;

/** How long a fork stood still for its garbage collector, in its turns and between them. */
final class CollectorTime {
    /** ZGC and Shenandoah also count their cycles, during which the program runs on. */
    private final List<GarbageCollectorMXBean> pausing = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().endsWith("Cycles"))
            .collect(Collectors.toList());

    private final KernelTime kernel = new KernelTime();
    private long total = total();
    private long beforeTurn;
    private long inTurn;
    private long heapSize;

    void beginTurn() {
        beforeTurn = sinceLastLook();
    }

    void endTurn() {
        inTurn = sinceLastLook();
        kernel.look();
        heapSize = Runtime.getRuntime().totalMemory();
    }

    void report(Message.TurnTaken turn) {
        turn.pausedMillisBefore = beforeTurn;
        turn.pausedMillis = inTurn;
        turn.heapSize = heapSize;
        turn.kernelShare = kernel.share();
    }

    private long sinceLastLook() {
        long before = total;
        total = total();
        return total - before;
    }

    /** Without a stream, whose allocation could itself start a collection. */
    private long total() {
        long millis = 0;
        for (int i = 0; i < pausing.size(); i++) {
            millis += pausing.get(i).getCollectionTime();
        }
        return millis;
    }
}
