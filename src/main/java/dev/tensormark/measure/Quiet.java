package dev.tensormark.measure;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.SystemUtils;

/** Waits for processes to stop using the processor. A thread pool that spins after a call would slow the other side. */
public final class Quiet {
    private static final Duration LOOK_AGAIN = Duration.ofNanos(500_000);
    /** Processor time is counted in ticks of up to 16 ms. */
    private static final Duration TICK = Duration.ofMillis(20);

    private Quiet() {}

    /** False if they were still busy at the limit. */
    public static boolean await(List<ProcessHandle> processes, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        do {
            if (SystemUtils.IS_OS_LINUX ? (onlyThisThreadRuns() || noThreadRuns(processes)) : usedNoTime(processes)) {
                return true;
            }
            LockSupport.parkNanos(LOOK_AGAIN.toNanos());
        } while (System.nanoTime() < deadline);
        return false;
    }

    /** On an idle machine this spares a look at every thread, which takes a good part of a turn. */
    private static boolean onlyThisThreadRuns() {
        return read(new File("/proc/loadavg")).contains(" 1/");
    }

    /** Twice, since work passes between a fork's and its host's threads while we look. */
    private static boolean noThreadRuns(List<ProcessHandle> processes) {
        return Stream.concat(processes.stream(), processes.stream())
                .flatMap(process -> Stream.of(
                        ArrayUtils.nullToEmpty(new File("/proc/" + process.pid() + "/task").listFiles(), File[].class)))
                .noneMatch(Quiet::isRunnable);
    }

    private static boolean isRunnable(File thread) {
        String stat = read(new File(thread, "stat"));
        return stat.startsWith(") R", stat.lastIndexOf(')'));
    }

    private static String read(File file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(64), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    private static boolean usedNoTime(List<ProcessHandle> processes) {
        List<Optional<Duration>> before = processorTimes(processes);
        LockSupport.parkNanos(TICK.toNanos());
        return before.equals(processorTimes(processes));
    }

    private static List<Optional<Duration>> processorTimes(List<ProcessHandle> processes) {
        return processes.stream()
                .map(process -> process.info().totalCpuDuration())
                .toList();
    }
}
