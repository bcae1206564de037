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
        if (Files.isRegularFile(from, LinkOption.NOFOLLOW_LINKS) && Files.size(from) >= Clones.LEAST_BYTES) {
            // cp would write through a link that lies there.
            Files.deleteIfExists(to);
            if (Clones.make(from, to)) {
                return;
            }
        }
        Files.copy(
                from,
                to,
                StandardCopyOption.COPY_ATTRIBUTES,
                StandardCopyOption.REPLACE_EXISTING,
                LinkOption.NOFOLLOW_LINKS);
    }

    /** False if a file or a link lies on the way to the path. Through a link we would write elsewhere. */
    static boolean canHold(Path path, Path top) {
        return upward(requireNonNull(path.getParent()), top)
                .allMatch(part -> Files.isDirectory(part, LinkOption.NOFOLLOW_LINKS)
                        || Files.notExists(part, LinkOption.NOFOLLOW_LINKS));
    }

    static boolean differ(Path file, Path other) throws IOException {
        if (Files.isSymbolicLink(file) && Files.isSymbolicLink(other)) {
            return !Files.readSymbolicLink(file).equals(Files.readSymbolicLink(other));
        }
        if (Files.isDirectory(file) || Files.isDirectory(other)) {
            // The copy of a folder that a link led to, or a repository within the repository.
            for (Path child : Stream.concat(children(file).stream(), children(other).stream())
                    .map(Path::getFileName)
                    .distinct()
                    .toList()) {
                if (!child.endsWith(".git") && differ(file.resolve(child), other.resolve(child))) {
                    return true;
                }
            }
        }
        boolean both = Files.isRegularFile(file) && Files.isRegularFile(other);
        return both ? Files.mismatch(file, other) >= 0 : (Files.isRegularFile(file) || Files.isRegularFile(other));
    }

    /** The size and time of each file at or under a path. What cannot be read is passed over. */
    static Map<Path, String> stamps(Path start) throws IOException {
        Map<Path, String> stamps = new TreeMap<>();
        Files.walkFileTree(start, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes about) {
                if (!about.isOther()) {
                    stamps.put(file, about.size() + " " + about.lastModifiedTime());
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        });
        return stamps;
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
