package dev.tensormark.serve.machine;

import dev.tensormark.common.ControlGroup;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;

/** This machine, as far as it bears on a measurement. Nothing here identifies the machine or its user. */
public final class Host {
    private static final SystemInfo SYSTEM = new SystemInfo();

    private Host() {}

    public static String cpuName() {
        String name = processor().getProcessorIdentifier().getName().strip();
        return name.isEmpty() ? System.getProperty("os.arch") + " CPU" : name;
    }

    /** Physical cores, or fewer where an affinity mask or a container's quota allows fewer. The JVM rounds a quota up, which would throttle. */
    public static int usableCores() {
        int physical = Math.max(1, processor().getPhysicalProcessorCount());
        int quota = (int) Math.max(1, ControlGroup.ofThisProcess().processors().orElse(physical));
        return Math.min(Math.min(physical, quota), Runtime.getRuntime().availableProcessors());
    }

    public static long memoryBytes() {
        return SYSTEM.getHardware().getMemory().getTotal();
    }

    /** What new processes could take, within a container's limit. */
    public static long freeMemoryBytes() {
        return Math.min(
                SYSTEM.getHardware().getMemory().getAvailable(),
                ControlGroup.ofThisProcess().freeBytes().orElse(Long.MAX_VALUE));
    }

    private static CentralProcessor processor() {
        return SYSTEM.getHardware().getProcessor();
    }
}
