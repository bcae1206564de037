package dev.tensormark.project;

import dev.tensormark.common.Program;
import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.SystemUtils;

/** Copy-on-write copies, which take no time and no room until one is written to. Java 17 has no call for them, and {@code cp} has. */
final class Clones {
    /** A smaller file is copied sooner than a program starts. */
    static final long LEAST_BYTES = 8L << 20;

    private static final Duration LIMIT = Duration.ofMinutes(15);

    private Clones() {}

    /** False where the file system cannot, or the two lie on different ones. */
    static boolean make(Path from, Path to) {
        List<String> command = List.of(
                "cp",
                "-p",
                SystemUtils.IS_OS_MAC ? "-c" : "--reflink=always",
                from.toAbsolutePath().toString(),
                to.toAbsolutePath().toString());
        try {
            return !SystemUtils.IS_OS_WINDOWS
                    && new Program(command, LIMIT)
                            .succeeds(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        } catch (IOException | TimeoutException noSuchProgram) {
            return false;
        }
    }

    /** Whether this file can be cloned into the temporary folder. */
    static boolean arePossible(Path file) throws IOException {
        try (Scratch trial = new Scratch()) {
            return make(file, trial.path().resolve("clone"));
        }
    }
}
