package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Files and folders, with symbolic links taken as they are and never followed. */
final class FileTrees {
    private FileTrees() {}

    /** With its permissions and its time. A folder comes without its content. */
    static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.copy(
                from,
                to,
                StandardCopyOption.COPY_ATTRIBUTES,
                StandardCopyOption.REPLACE_EXISTING,
                LinkOption.NOFOLLOW_LINKS);
    }

    static boolean differ(Path file, Path other) throws IOException {
        if (Files.isSymbolicLink(file) && Files.isSymbolicLink(other)) {
            return !Files.readSymbolicLink(file).equals(Files.readSymbolicLink(other));
        }
        boolean both = Files.isRegularFile(file) && Files.isRegularFile(other);
        return both ? Files.mismatch(file, other) >= 0 : (Files.isRegularFile(file) || Files.isRegularFile(other));
    }

    /** The size and time of each file at or under a path, of at most so many. What cannot be read is passed over. */
    static Map<Path, String> stamps(Path start, int most) throws IOException {
        Map<Path, String> stamps = new TreeMap<>();
        Files.walkFileTree(start, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes about) {
                if (!about.isOther()) {
                    stamps.put(file, about.size() + " " + about.lastModifiedTime());
                }
                return stamps.size() < most ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        });
        return stamps;
    }

    static Map<Path, String> stamps(Path start) throws IOException {
        return stamps(start, Integer.MAX_VALUE);
    }

    /** Sorted, and empty for a folder that cannot be read. */
    static List<Path> children(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /** From a folder up to another, both included. */
    static Stream<Path> upward(Path from, Path top) {
        return Stream.iterate(from, folder -> folder != null && folder.startsWith(top), Path::getParent);
    }

    static String relative(Path from, Path to) {
        return FilenameUtils.separatorsToUnix(from.relativize(to).toString());
    }
}
