package dev.tensormark.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes files so that a reader, or a run that was killed, finds either the old content or the new. */
public final class AtomicFiles {
    private AtomicFiles() {}

    public static void write(Path file, String text) throws IOException {
        write(file, text.getBytes(UTF_8));
    }

    /** Creates the file's folder if need be. */
    public static void write(Path file, byte[] content) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "it is a folder, so give a file's name");
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            // A pipe or a device must be written to, not replaced.
            try {
                Files.write(file, content);
            } catch (IOException e) {
                throw naming(file, e);
            }
            return;
        }
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path draft = folder.resolve("." + target.getFileName() + ".part");
        try {
            Files.write(draft, content);
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw naming(file, e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A full disk's error names no file, and any other would name the draft. */
    static IOException naming(Path file, IOException failure) {
        return failure instanceof AccessDeniedException
                ? new AccessDeniedException(file.toString())
                : new FileSystemException(
                        file.toString(),
                        null,
                        failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
    }
}
