package dev.tensormark.serve.machine;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What this whole process uses, the JVM and native threads included. */
public final class ProcessUsage {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private static final Duration TIME_TO_FREE = Duration.ofMillis(300);

    private ProcessUsage() {}

    public static Optional<Duration> cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration();
    }

    /** Makes {@link #peakResidentBytes} count from now on, and tells whether the system could. Only Linux can. */
    public static boolean resetPeak() {
        try {
            Files.writeString(Path.of("/proc/self/clear_refs"), "5", StandardOpenOption.WRITE);
            return true;
        } catch (IOException notLinux) {
            return false;
        }
    }

    /** The heap shrinks and unused buffers are freed a moment after a collection, and the C library keeps what is freed until it is asked. */
    public static void giveBackUnusedMemory() {
        System.gc();
        LockSupport.parkNanos(TIME_TO_FREE.toNanos());
        try {
            NativeLibrary.getProcess().getFunction("malloc_trim").invokeInt(new Object[] {0L});
        } catch (LinkageError notGlibc) {
            // Other C libraries give it back by themselves.
        }
    }

    public static OptionalLong peakResidentBytes() {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/self/status")));
            return peak.find() ? OptionalLong.of(Long.parseLong(peak.group(1)) << 10) : OptionalLong.empty();
        } catch (IOException notLinux) {
            return OptionalLong.empty();
        }
    }
}
