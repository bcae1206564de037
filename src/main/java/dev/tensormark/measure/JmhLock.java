package dev.tensormark.measure;

import dev.tensormark.common.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.commons.lang3.SystemUtils;

/**
 * JMH's machine-wide lock, held for a whole run. JMH would take it for each fork and let another benchmark in between.
 */
public final class JmhLock implements AutoCloseable {
    public static final String IGNORE = "jmh.ignoreLock";
    private static final boolean IGNORED_BY_USER = Boolean.getBoolean(IGNORE);

    private final RandomAccessFile file;

    public JmhLock() throws IOException {
        File path = new File(SystemUtils.JAVA_IO_TMPDIR, "jmh.lock");
        file = new RandomAccessFile(path, "rw");
        // As JMH does, so that the next user can lock it too.
        path.setWritable(true, false);
        if (!IGNORED_BY_USER && file.getChannel().tryLock() == null) {
            file.close();
            throw new BadInputException("Another JMH run holds " + path
                    + ", and the two would slow each other. Wait for it, or start java with -D" + IGNORE + "=true.");
        }
    }

    /** Removes the warning that JMH logs because we hold the lock in its place. */
    static String withoutFalseWarning(String log) {
        return IGNORED_BY_USER ? log : log.replaceFirst("# WARNING: JMH lock is ignored.*\\R", "");
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
