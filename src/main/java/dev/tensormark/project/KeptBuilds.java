package dev.tensormark.project;

import dev.tensormark.result.AtomicFiles;
import dev.tensormark.workload.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/** The class paths of the commits that were built last, in the user's cache folder. */
record KeptBuilds(Path root) {
    private static final int MOST = 12;
    private static final Duration MAY_BE_IN_USE = Duration.ofHours(6);

    /** Written last, so that a build that was cut short is never used. */
    private static final String CLASS_PATH = "classpath";

    static KeptBuilds ofThisUser() {
        return new KeptBuilds(UserPaths.cacheFolder().resolve("builds"));
    }

    /** The latest for this key of which nothing is lost. */
    Optional<List<Path>> find(String key) throws IOException {
        for (Path build : newestFirst()) {
            Path file = build.resolve(CLASS_PATH);
            List<Path> entries = String.valueOf(build.getFileName()).startsWith(key) && Files.exists(file)
                    ? Files.readAllLines(file).stream().map(build::resolve).toList()
                    : List.of();
            if (!entries.isEmpty() && entries.stream().allMatch(Files::exists)) {
                Files.setLastModifiedTime(build, FileTime.from(Instant.now()));
                return Optional.of(entries);
            }
        }
        return Optional.empty();
    }

    /** Copies the entries that lie in the checkout. Each build has a folder of its own, so two at once do not meet. */
    void keep(String key, List<Path> entries, Path checkout) throws IOException {
        Path build = Files.createTempDirectory(Files.createDirectories(root), key + "-");
        List<String> kept = new ArrayList<>();
        for (Path entry : entries) {
            if (entry.toRealPath().startsWith(checkout.toRealPath())) {
                Path copy = build.resolve(kept.size() + "-" + entry.getFileName());
                if (Files.isDirectory(entry)) {
                    FileUtils.copyDirectory(entry.toFile(), copy.toFile());
                } else {
                    Files.copy(entry, copy);
                }
                kept.add(String.valueOf(copy.getFileName()));
            } else {
                kept.add(entry.toString());
            }
        }
        AtomicFiles.write(build.resolve(CLASS_PATH), String.join("\n", kept));
        newestFirst().stream()
                .skip(MOST)
                .map(Path::toFile)
                .filter(old -> FileUtils.isFileOlder(old, Instant.now().minus(MAY_BE_IN_USE)))
                .forEach(FileUtils::deleteQuietly);
    }

    private List<Path> newestFirst() {
        return Stream.of(ArrayUtils.nullToEmpty(root.toFile().listFiles(), File[].class))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .map(File::toPath)
                .toList();
    }
}
