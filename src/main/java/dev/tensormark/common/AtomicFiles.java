package dev.tensormark.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/** Writes files so that a reader, or a run that was killed, finds either the old content or the new. */
public final class AtomicFiles {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);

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

    /** Gives a file or folder a free name beside it, made from its own and its time in UTC, and returns that. */
    public static Path moveAside(Path path) throws IOException {
        String name = String.valueOf(path.getFileName());
        String stem = FilenameUtils.removeExtension(name);
        return Files.move(path, freeName(path, stem + "-", name.substring(stem.length())));
    }

    /** Beside a file or folder, with its time in UTC between the two parts. */
    public static Path freeName(Path beside, String start, String end) throws IOException {
        String stem = start + TIME.format(Files.getLastModifiedTime(beside).toInstant());
        return IntStream.iterate(1, copy -> copy + 1)
                .mapToObj(copy -> beside.resolveSibling(stem + (copy == 1 ? "" : "-" + copy) + end))
                .filter(name -> !Files.exists(name, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
    }

    /** Makes the folder, and finds out now what would otherwise show after the measuring. */
    public static void checkWritable(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        try {
            Files.delete(Files.createTempFile(folder, ".", ".part"));
        } catch (IOException e) {
            throw naming(folder, e);
        }
    }

    /** For a file that another program wrote. */
    public static void maskSecretsIn(Path file) throws IOException {
        String text = Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        String masked = Secrets.inText(text);
        if (!masked.equals(text)) {
            write(file, masked);
        }
    }

    /** A full disk's error names no file, and any other would name the draft. */
    public static IOException naming(Path file, IOException failure) {
        return failure instanceof AccessDeniedException
                ? new AccessDeniedException(file.toString())
                : new FileSystemException(
                        file.toString(),
                        null,
                        failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
    }
}
