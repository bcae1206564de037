package dev.tensormark.common;

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The processor time of the whole machine. */
public interface CpuClock {
    /**
     * Seconds of all processors together, since some earlier moment.
     *
     * @param stolen by the hypervisor, which is not among the busy
     * @param throttled for which a container's quota held our threads back
     */
    record Reading(double all, double busy, double stolen, double throttled) {}

    Reading read();

    /** On Linux the JDK's load is a share of the container's quota, and lacks what the hypervisor took. */
    static CpuClock ofThisMachine() {
        Path stat = Path.of("/proc/stat");
        return Files.isReadable(stat) ? ofLinux(stat, ControlGroup.ofThisProcess()) : ofJdk();
    }

    /** The first line counts hundredths of a second: user, nice, system, idle, waiting, two kinds of interrupt, and stolen. */
    private static CpuClock ofLinux(Path stat, ControlGroup group) {
        return () -> {
            try (BufferedReader lines = Files.newBufferedReader(stat)) {
                double[] seconds = Arrays.copyOf(
                        Stream.of(StringUtils.split(lines.readLine()))
                                .skip(1)
                                .mapToDouble(ticks -> Long.parseLong(ticks) / 100.0)
                                .toArray(),
                        8);
                double all = DoubleStream.of(seconds).sum();
                return new Reading(
                        all, all - seconds[3] - seconds[4] - seconds[7], seconds[7], group.throttledSeconds());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** The JDK gives the load since it was last asked. */
    private static CpuClock ofJdk() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        AtomicReference<Reading> latest = new AtomicReference<>(new Reading(0, 0, 0, 0));
        long start = System.nanoTime();
        return () -> {
            double all = (System.nanoTime() - start) / 1e9 * system.getAvailableProcessors();
            double load = Math.max(0, system.getCpuLoad());
            return latest.updateAndGet(before -> new Reading(all, before.busy + load * (all - before.all), 0, 0));
        };
    }
}
