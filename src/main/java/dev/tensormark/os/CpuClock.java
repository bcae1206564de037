package dev.tensormark.os;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.TickType;

/** The processor time of the whole machine. */
public interface CpuClock {
    /** Seconds of all processors together, since some earlier moment. What the hypervisor stole is not among the busy. */
    record Reading(double all, double busy, double stolen) {}

    Reading read();

    /** The gate jar lacks OSHI, which needs native code. The JDK cannot tell what the hypervisor took. */
    static CpuClock ofThisMachine() {
        try {
            return ofOshi();
        } catch (LinkageError noOshi) {
            return ofJdk();
        }
    }

    private static CpuClock ofOshi() {
        CentralProcessor processor = new SystemInfo().getHardware().getProcessor();
        return () -> {
            long[] millis = processor.getSystemCpuLoadTicks();
            double all = LongStream.of(millis).sum() / 1e3;
            double idle = (millis[TickType.IDLE.getIndex()] + millis[TickType.IOWAIT.getIndex()]) / 1e3;
            double stolen = millis[TickType.STEAL.getIndex()] / 1e3;
            return new Reading(all, all - idle - stolen, stolen);
        };
    }

    /** The JDK gives the load since it was last asked. */
    private static CpuClock ofJdk() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        AtomicReference<Reading> latest = new AtomicReference<>(new Reading(0, 0, 0));
        long start = System.nanoTime();
        return () -> {
            double all = (System.nanoTime() - start) / 1e9 * system.getAvailableProcessors();
            double load = Math.max(0, system.getCpuLoad());
            return latest.updateAndGet(before -> new Reading(all, before.busy + load * (all - before.all), 0));
        };
    }
}
