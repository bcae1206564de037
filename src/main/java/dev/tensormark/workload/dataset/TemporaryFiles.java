package dev.tensormark.workload.dataset;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Files that must not outlive the JVM. Unlike {@code deleteOnExit}, it forgets those that are deleted sooner. */
final class TemporaryFiles {
    private static final Set<Path> LIVE = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LIVE.forEach(TemporaryFiles::delete)));
    }

    private TemporaryFiles() {}

    /** A new empty file: in the temporary folder, or beside the file that it will become. */
    static Path create(@Nullable Path target) throws IOException {
        Path file = target == null
                ? Files.createTempFile("tensormark-", ".arrow")
                : Files.createFile(
                        target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID() + ".part"));
        LIVE.add(file);
        return file;
    }

    static void delete(Path file) {
        if (file.toFile().delete() || !Files.exists(file)) {
            LIVE.remove(file);
        }
    }
}
