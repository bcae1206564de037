package dev.tensormark.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** How much of this JVM's processor time goes to the kernel. Only Linux tells. */
final class KernelTime {
    /** Of {@code utime} in the file, counted from the field after the process's name. {@code stime} follows it. */
    private static final int USER_FIELD = 11;

    private final byte[] stat = new byte[1024];
    private @Nullable RandomAccessFile file;
    private long user;
    private long kernel;

    KernelTime() {
        try {
            file = new RandomAccessFile("/proc/self/stat", "r");
        } catch (IOException notLinux) {
            file = null;
        }
    }

    /** It allocates nothing, so that no collection falls between this and a look at the collector's time. */
    void look() {
        try {
            if (file != null) {
                file.seek(0);
                file.read(stat);
            }
        } catch (IOException unreadable) {
            file = null;
        }
    }

    /** Between the latest look and the one before this method's last call. */
    double share() {
        if (file == null) {
            return 0;
        }
        String text = new String(stat, ISO_8859_1);
        String[] fields = text.substring(text.lastIndexOf(')') + 2).split(" ", USER_FIELD + 3);
        long ofUser = Long.parseLong(fields[USER_FIELD]) - user;
        long ofKernel = Long.parseLong(fields[USER_FIELD + 1]) - kernel;
        user += ofUser;
        kernel += ofKernel;
        return (double) ofKernel / Math.max(1, ofUser + ofKernel);
    }
}
