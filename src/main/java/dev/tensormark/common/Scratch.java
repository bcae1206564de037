package dev.tensormark.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** A temporary folder for forks, which closing deletes. Making one also deletes those that dead runs left. */
public final class Scratch implements AutoCloseable {
    public static final String PREFIX = "tensormark-forks-";

    /** The system releases a lock on this file however its owner ends. */
    private static final String IN_USE = "in-use";

    /** Closing a second channel to one of these would release this JVM's own lock. */
    private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

    private final Path path = Files.createTempDirectory(PREFIX).toRealPath();
    private final FileChannel inUse;

    public Scratch() throws IOException {
        OWN.add(path);
        // It gets its name once it is locked, so that no other run takes it for a dead one's.
        Path draft = path.resolve(IN_USE + ".part");
        inUse = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        inUse.lock();
        Files.move(draft, path.resolve(IN_USE));
        try (DirectoryStream<Path> others = Files.newDirectoryStream(requireNonNull(path.getParent()), PREFIX + "*")) {
            for (Path other : others) {
                if (isAbandoned(other) && isOfThisUser(other)) {
                    delete(other);
                }
            }
        }
    }

    /** Checks the name, so that a fork started some other way cannot delete the system's temporary folder. */
    public static void delete(Path folder) {
        if (String.valueOf(folder.getFileName()).startsWith(PREFIX)) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private static boolean isAbandoned(Path folder) {
        if (OWN.contains(folder) || Files.isSymbolicLink(folder)) {
            return false;
        }
        try (FileChannel lock =
                FileChannel.open(folder.resolve(IN_USE), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            return lock.tryLock() != null;
        } catch (IOException notOursToTell) {
            return false;
        }
    }

    private boolean isOfThisUser(Path folder) {
        try {
            return Files.getOwner(folder).equals(Files.getOwner(path));
        } catch (IOException gone) {
            return false;
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(inUse);
        delete(path);
        OWN.remove(path);
    }
}
