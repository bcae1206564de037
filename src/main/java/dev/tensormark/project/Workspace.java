package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A copy of a side's files for its forks to run in, so that what they write reaches nobody else. */
public final class Workspace {
    private static final int MOST_NEIGHBOURS = 20_000;

    /** How far a path such as {@code ../../data} may lead out of the tree. */
    private static final int LEVELS_ABOVE = 3;

    private final SideFiles files;
    private final Path top;
    private final List<Path> shared;
    private final Map<Path, String> stamps;

    /** Fills a new folder, which the caller deletes without following links. */
    public Workspace(SideFiles files, Path folder) throws IOException {
        this.files = files;
        Path users = files.usersTop();
        int levels = Math.min(LEVELS_ABOVE, users.getNameCount());
        top = levels == 0 ? folder : folder.resolve(users.subpath(users.getNameCount() - levels, users.getNameCount()));
        shared = files.plan().writeInto(Files.createDirectories(top));
        Files.createDirectories(workingFolder());
        for (Path own = top, real = users; !own.equals(folder); ) {
            own = requireNonNull(own.getParent());
            real = requireNonNull(real.getParent());
            linkNeighbours(real, own);
        }
        stamps = stampsOfShared();
    }

    public Path workingFolder() {
        return top.resolve(files.folder());
    }

    /** For a path as a fork spells it: the same from the top of this copy or of the checkout that it was made from. Nothing if it leads elsewhere. */
    public Optional<String> fromTheTop(String path) {
        try {
            Path file = workingFolder().resolve(path).normalize();
            return (files.isCheckout() ? Stream.of(top, files.root()) : Stream.of(top))
                    .filter(file::startsWith)
                    .findFirst()
                    .map(start -> FileTrees.relative(start, file));
        } catch (InvalidPathException notAPath) {
            return Optional.empty();
        }
    }

    /** By its path from the top: a file that exists in this copy itself. One behind a link may be the user's own. */
    public Optional<Path> ownFile(String path) {
        try {
            return Optional.of(top.resolve(path).toRealPath()).filter(real -> real.startsWith(top));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** A parameter or an option, with each absolute path into the user's tree leading into this copy. */
    public String locate(String text) {
        return files.moved(text, top);
    }

    /** A shared file that was written to, made or deleted since this copy was made. */
    public Optional<Path> changedSharedFile() throws IOException {
        Map<Path, String> now = stampsOfShared();
        return Stream.concat(now.keySet().stream(), stamps.keySet().stream())
                .filter(file -> !Objects.equals(now.get(file), stamps.get(file)))
                .findFirst();
    }

    /** A path that leaves the user's tree leads where it does from there, as an absolute path would. */
    private static void linkNeighbours(Path real, Path own) {
        for (Path neighbour : FileTrees.children(real).stream()
                .filter(child -> !child.endsWith(".git"))
                .limit(MOST_NEIGHBOURS)
                .toList()) {
            try {
                Files.createSymbolicLink(own.resolve(neighbour.getFileName()), neighbour);
            } catch (IOException | UnsupportedOperationException e) {
                // It is the way to the side's own copy, or the system allows no links.
            }
        }
    }

    private Map<Path, String> stampsOfShared() throws IOException {
        Map<Path, String> all = new TreeMap<>();
        for (Path linked : shared) {
            all.putAll(FileTrees.stamps(linked));
        }
        all.keySet().removeIf(file -> file.toString().contains(Scratch.PREFIX));
        return all;
    }
}
