package dev.tensormark.gate.ab;

import dev.tensormark.common.StoredJson;
import dev.tensormark.common.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The recordings in a folder of verdicts. They lie in a subfolder, numbered in the order in which they were measured. */
public final class Recordings {
    private static final String FOLDER = "recordings";
    private static final String EXTENSION = ".json.gz";
    private static final String FIX = "Restore the file, or run ab again.";

    private Recordings() {}

    public static void save(Recording recording, Path verdictFolder) throws IOException {
        Path folder = Files.createDirectories(verdictFolder.resolve(FOLDER));
        String name = StringUtils.left(recording.conditions().id().shortName().replaceAll("[^\\w.]", "_"), 100);
        StoredJson.writeCompressed(
                folder.resolve(
                        String.format(Locale.ROOT, "%04d-%s%s", filesIn(folder).size() + 1, name, EXTENSION)),
                new Recording(
                        recording.formatVersion(),
                        recording.conditions().masked(),
                        recording.notes(),
                        recording.pairs()));
    }

    static Recording read(Path file) {
        return StoredJson.readCompressed(file, Recording.class, Recording.FORMAT_VERSION, FIX);
    }

    public static Recording.Replay replay(Path file) {
        Recording recording = read(file);
        try {
            return recording.replay();
        } catch (RuntimeException incomplete) {
            // A value that is null or out of range shows only when a rule needs it.
            throw new UnreadableFileException(file, "lacks values that a verdict needs. " + FIX);
        }
    }

    /** The files that a path stands for: itself, the recordings in it, or those in its subfolder for them. */
    public static List<Path> filesAt(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        List<Path> files = filesIn(Files.isDirectory(path.resolve(FOLDER)) ? path.resolve(FOLDER) : path);
        if (files.isEmpty()) {
            throw new UnreadableFileException(path, "holds no recordings. Give the folder that ab --out wrote.");
        }
        return files;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(file -> file.toString().endsWith(EXTENSION))
                    .sorted()
                    .toList();
        }
    }
}
