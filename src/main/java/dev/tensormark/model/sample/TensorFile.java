package dev.tensormark.model.sample;

import dev.tensormark.common.WorkloadException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.SystemUtils;

/** A temporary file for values that would not fit into memory. It is gone when it is closed, or when the JVM ends. */
public final class TensorFile implements AutoCloseable {
    private final FileChannel channel;

    public TensorFile() {
        try {
            channel = FileChannel.open(
                    Files.createTempFile("tensormark-", ".bin"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes the whole buffer, and returns where it starts. */
    public long append(ByteBuffer values) {
        try {
            long start = channel.size();
            for (ByteBuffer left = values.duplicate().clear(); left.hasRemaining(); ) {
                channel.write(left, start + left.position());
            }
            return start;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Fills the whole buffer. */
    public void read(long start, ByteBuffer into) {
        try {
            IOUtils.readFully(channel.position(start), into.duplicate().clear());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static WorkloadException failure(IOException cause) {
        return new WorkloadException("The samples and their answers cannot be kept in " + SystemUtils.JAVA_IO_TMPDIR
                + ": " + cause.getMessage() + ". Make room there.");
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}
