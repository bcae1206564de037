package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * A copy of a side's files for its forks to run in, so that what they write reaches nobody else. The side's own are all copied.
 * The user's can be of any size, so those past the limits are linked, and watched.
 */
public final class Workspace {
    private static final long LARGEST_COPY = 64L << 20;
    private static final long MOST_BYTES = 512L << 20;
    private static final int MOST_FILES = 20_000;
    private static final int MOST_WATCHED = 100_000;
    /** How far a path such as {@code ../../data} may lead out of the tree. */
    private static final int LEVELS_ABOVE = 3;

    private final SideFiles files;
    private final Path top;
    private final Path keptBuilds = KeptBuilds.ofThisUser().root();
    private final List<Path> links = new ArrayList<>();
    private final Map<Path, String> stamps;
    private long bytes;
    private int count;

    /** Fills a new folder, which the caller deletes without following links. */
    public Workspace(SideFiles files, Path folder) throws IOException {
        this.files = files;
        Path users = files.usersTop();
        int levels = Math.min(LEVELS_ABOVE, users.getNameCount());
        top = levels == 0 ? folder : folder.resolve(users.subpath(users.getNameCount() - levels, users.getNameCount()));
        Files.createDirectories(top);
        if (files.isCheckout()) {
            copyAll(files.root());
        } else {
            Files.createDirectories(workingFolder());
            share(users, List.of(files.folder()));
            share(users, List.of(""));
        }
        for (SideFiles.Extra extra : files.extras()) {
            share(extra.root(), extra.paths());
        }
        Files.createDirectories(workingFolder());
        for (Path own = top, real = users; !own.equals(folder); ) {
            own = requireNonNull(own.getParent());
            real = requireNonNull(real.getParent());
            for (Path neighbour :
                    FileTrees.children(real).stream().limit(MOST_FILES).toList()) {
                linkIfPossible(neighbour, own.resolve(neighbour.getFileName()));
            }
        }
        stamps = stampsOfLinked();
    }

    public Path workingFolder() {
        return top.resolve(files.folder());
    }

    /** A parameter or an option, with each absolute path into the user's tree leading into this copy. */
    public String locate(String text) {
        return files.moved(text, top);
    }

    /** A linked file that was written to, made or deleted since this copy was made. */
    public Optional<Path> changedSharedFile() throws IOException {
        Map<Path, String> now = stampsOfLinked();
        return Stream.concat(now.keySet().stream(), stamps.keySet().stream())
                .filter(file -> !Objects.equals(now.get(file), stamps.get(file)))
                .findFirst();
    }

    private void copyAll(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            for (Path from : all.toList()) {
                Path to = top.resolve(root.relativize(from));
                if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createDirectories(to);
                } else {
                    FileTrees.copy(from, to);
                }
            }
        }
    }

    /** Level by level, so that the limits fall on what lies deepest. */
    private void share(Path root, Collection<String> paths) throws IOException {
        Deque<Path> waiting = paths.stream().map(root::resolve).collect(Collectors.toCollection(ArrayDeque::new));
        while (!waiting.isEmpty()) {
            Path from = waiting.poll();
            Path to = top.resolve(root.relativize(from));
            boolean isFolder = Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS);
            if (isOurs(from)
                    || !Files.exists(from, LinkOption.NOFOLLOW_LINKS)
                    || !canHold(requireNonNull(to.getParent()))) {
                continue;
            }
            if (Files.exists(to, LinkOption.NOFOLLOW_LINKS)) {
                if (isFolder && Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
                    waiting.addAll(FileTrees.children(from));
                }
            } else if (isFolder && isNoPartOfAProject(from)) {
                linkIfPossible(from, to);
            } else if (isFolder && count++ < MOST_FILES) {
                Files.createDirectory(to);
                waiting.addAll(FileTrees.children(from));
            } else if (!isFolder) {
                shareFile(from, to);
            } else {
                link(from, to);
            }
        }
    }

    private void shareFile(Path from, Path to) throws IOException {
        try {
            BasicFileAttributes about =
                    Files.readAttributes(from, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (about.isOther() || !Files.isReadable(from)) {
                linkIfPossible(from, to);
            } else if (about.isSymbolicLink()
                    || (about.size() <= LARGEST_COPY && bytes + about.size() <= MOST_BYTES && count++ < MOST_FILES)) {
                bytes += about.size();
                FileTrees.copy(from, to);
            } else {
                link(from, to);
            }
        } catch (NoSuchFileException deletedMeanwhile) {
            // The user's folder is in use.
        }
    }

    /** Makes the folder, unless the side has a file or a link on the way there. Through a link we would write elsewhere. */
    private boolean canHold(Path folder) throws IOException {
        if (FileTrees.upward(folder, top)
                .anyMatch(part -> Files.exists(part, LinkOption.NOFOLLOW_LINKS)
                        && !Files.isDirectory(part, LinkOption.NOFOLLOW_LINKS))) {
            return false;
        }
        Files.createDirectories(folder);
        return true;
    }

    /** Where the system allows no link, the side gets a copy after all. */
    private void link(Path from, Path to) throws IOException {
        if (linkIfPossible(from, to)) {
            links.add(from);
        } else if (Files.isDirectory(from)) {
            FileUtils.copyDirectory(from.toFile(), to.toFile());
        } else {
            FileTrees.copy(from, to);
        }
    }

    private static boolean linkIfPossible(Path from, Path to) {
        try {
            Files.createSymbolicLink(to, from);
            return true;
        } catch (IOException | UnsupportedOperationException existsOrNotAllowed) {
            return false;
        }
    }

    /** Such folders are large, private and always changing. */
    private static boolean isNoPartOfAProject(Path folder) {
        return folder.endsWith(".git")
                || folder.getNameCount() == 1
                || Stream.of(SystemUtils.USER_HOME, SystemUtils.JAVA_IO_TMPDIR)
                        .map(Path::of)
                        .anyMatch(place -> place.equals(folder.getParent()));
    }

    private boolean isOurs(Path path) {
        return String.valueOf(path.getFileName()).startsWith(Scratch.PREFIX) || path.equals(keptBuilds);
    }

    private Map<Path, String> stampsOfLinked() throws IOException {
        Map<Path, String> all = new TreeMap<>();
        for (Path linked : links) {
            if (all.size() < MOST_WATCHED) {
                all.putAll(FileTrees.stamps(linked, MOST_WATCHED - all.size()));
            }
        }
        all.keySet().removeIf(file -> file.toString().contains(Scratch.PREFIX));
        return all;
    }
}
