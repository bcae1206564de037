package dev.tensormark.serve.machine;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import java.io.File;
import java.nio.file.Files;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells a library that this machine lacks from one that a broken set-up keeps from loading. */
public final class NativeCode {
    /** A library that could not be unpacked leaves less than this. */
    private static final long LEAST_ROOM = 32L << 20;

    private NativeCode() {}

    /**
     * What to throw for a library that did not load: a {@link WorkloadException} if the temporary folder is to blame, and
     * else an {@link UnavailableException} with the reason.
     */
    public static RuntimeException failure(String library, Throwable cause, String reason) {
        File folder = new File(SystemUtils.JAVA_IO_TMPDIR);
        String fault = !folder.isDirectory() || !Files.isWritable(folder.toPath())
                ? "cannot be written to"
                : folder.getUsableSpace() < LEAST_ROOM
                        ? "is full"
                        : ExceptionUtils.getStackTrace(cause).contains("failed to map segment")
                                ? "does not allow programs to run"
                                : null;
        return fault == null
                ? new UnavailableException(reason)
                : new WorkloadException(library + " cannot be unpacked, since the temporary folder " + folder + " "
                        + fault + ". Mend that, or name another with -Djava.io.tmpdir.");
    }
}
