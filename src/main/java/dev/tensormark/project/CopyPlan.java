package dev.tensormark.project;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.ShellWords;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * What it takes to give a side files of its own. Nothing in the copy leads back: a link into the user's tree leads into the copy,
 * a link out of it gives way to a copy of its target, and a {@code .git} becomes a repository that borrows from it. Only what the
 * user shares on purpose is linked.
 */
final class CopyPlan {
    private static final long MOST_BYTES = 4L << 30;
    private static final int MOST_FILES = 200_000;

    /** Each side has a checkout and a copy of it, and an edited benchmark takes further copies. */
    private static final int PARTS_OF_THE_FREE_SPACE = 6;

    private static final int MOST_NAMED = 3;
    private static final Path TOP = Path.of("");

    private final SideFiles side;
    private final Path keptBuilds = KeptBuilds.ofThisUser().root();
    private final List<Item> items = new ArrayList<>();
    private final Set<List<Path>> seen = new HashSet<>();

    /** Where in the copy each folder or file that is copied whole will lie. */
    private final Map<Path, Path> places = new HashMap<>();

    /** The user's files among the items, by the entry that a refusal would name. */
    private final Map<Path, Cost> costs = new HashMap<>();

    private final Map<FileStore, Boolean> clonable = new HashMap<>();
    private int files;

    private enum Kind {
        FOLDER,
        FILE,
        LINK,
        SHARED,
        REPOSITORY
    }

    /** {@code to} starts at the copy's top. For a link, {@code from} is its target. */
    private record Item(Kind kind, Path from, Path to) {}

    private record Cost(long bytes, int files) {
        Cost and(Cost more) {
            return new Cost(bytes + more.bytes, files + more.files);
        }
    }

    CopyPlan(SideFiles side) throws IOException {
        this.side = side;
        places.put(side.usersTop().toRealPath(), TOP);
        places.put(side.root().toRealPath(), TOP);
    }

    /**
     * Adds files and folders under a root. Of two items for one place, the first counts.
     *
     * @throws BadInputException if the user's files among all that was added are too many or too large to copy
     */
    CopyPlan add(Path root, Collection<String> paths) throws IOException {
        for (String path : paths) {
            for (Path entry : path.isEmpty() ? FileTrees.children(root) : List.of(root.resolve(path))) {
                visit(entry, root.relativize(entry), root.relativize(entry));
            }
        }
        long limit =
                Math.min(MOST_BYTES, new File(SystemUtils.JAVA_IO_TMPDIR).getUsableSpace() / PARTS_OF_THE_FREE_SPACE);
        if (costs.values().stream().mapToLong(Cost::bytes).sum() > limit) {
            throw refusal(
                    size(limit) + (limit < MOST_BYTES ? ", for want of room in " + SystemUtils.JAVA_IO_TMPDIR : ""),
                    Cost::bytes);
        }
        return this;
    }

    /** Makes the copy, and keeps what is there already. Returns the user's files and folders that it shares. */
    List<Path> writeInto(Path top) throws IOException {
        List<Path> shared = new ArrayList<>();
        for (Item item : items) {
            Path to = top.resolve(item.to);
            if (!FileTrees.canHold(to, top)) {
                continue;
            }
            Files.createDirectories(requireNonNull(to.getParent()));
            if (item.kind == Kind.SHARED) {
                share(item.from, to, shared);
            } else if (Files.notExists(to, LinkOption.NOFOLLOW_LINKS)) {
                write(item, to);
            }
        }
        return shared;
    }

    private void visit(Path from, Path to, Path entry) throws IOException {
        boolean users = !isOurs(from);
        // git may list a folder and also what it holds.
        if ((users && isLeftOut(from)) || !seen.add(List.of(from, to))) {
            return;
        }
        BasicFileAttributes about;
        try {
            about = Files.readAttributes(from, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (FileSystemException goneOrClosedToUs) {
            return;
        }
        if (users && from.endsWith(".git")) {
            items.add(new Item(Kind.REPOSITORY, requireNonNull(from.getParent()), to));
        } else if (about.isSymbolicLink()) {
            visitLink(from, to, entry);
        } else if (users && side.shares(to)) {
            items.add(new Item(Kind.SHARED, from, to));
        } else if (about.isOther()) {
            items.add(new Item(Kind.LINK, from, to));
        } else if (Files.isReadable(from)) {
            items.add(new Item(about.isDirectory() ? Kind.FOLDER : Kind.FILE, from, to));
            if (users) {
                count(
                        entry,
                        about.isDirectory()
                                ? new Cost(0, 0)
                                : new Cost(isCloned(from, about.size()) ? 0 : about.size(), 1));
            }
            for (Path child : about.isDirectory() ? FileTrees.children(from) : List.<Path>of()) {
                Path inCopy = to.resolve(child.getFileName());
                // A link may lead to a folder that holds the user's tree.
                if (places.containsKey(child) && !inCopy.equals(places.get(child))) {
                    linkWithin(inCopy, requireNonNull(places.get(child)));
                } else {
                    visit(child, inCopy, entry);
                }
            }
        }
    }

    private void visitLink(Path link, Path to, Path entry) throws IOException {
        Path written = Files.readSymbolicLink(link);
        Path target = link.resolveSibling(written).normalize();
        if (!written.isAbsolute() && isOurs(link)) {
            // A commit's link out of the repository means a neighbour of the user's tree, and not of the checkout.
            target = side.usersTop().resolve(to).resolveSibling(written).normalize();
        }
        Optional<Path> place = placeOf(target);
        if (place.isPresent() && !place.get().equals(to)) {
            linkWithin(to, place.get());
        } else if (side.shares(to) || place.isPresent()) {
            items.add(new Item(Kind.SHARED, Files.exists(target) ? target.toRealPath() : target, to));
        } else if (Files.exists(target)) {
            places.put(target.toRealPath(), to);
            visit(target.toRealPath(), to, isOurs(link) ? to : entry);
        }
    }

    private void linkWithin(Path link, Path target) {
        Path relative = requireNonNullElse(link.getParent(), TOP).relativize(target);
        items.add(new Item(Kind.LINK, relative.equals(TOP) ? Path.of(".") : relative, link));
    }

    /** Links are followed only until the path enters what is copied. From there on, the side's own links count. */
    private Optional<Path> placeOf(Path target) throws IOException {
        Path start = requireNonNull(target.getRoot());
        for (Path name : target) {
            start = start.resolve(name);
            if (!Files.exists(start)) {
                break;
            }
            Path real = start.toRealPath();
            for (Path known = real; known != null; known = known.getParent()) {
                Path place = places.get(known);
                if (place != null) {
                    return Optional.of(place.resolve(known.relativize(real)).resolve(start.relativize(target)));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isOurs(Path path) {
        return String.valueOf(path.getParent()).contains(File.separator + Scratch.PREFIX);
    }

    /** Our own folders, the private settings in a home folder, and the compiled code of the user's build where the side has its own. */
    private boolean isLeftOut(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(Scratch.PREFIX)
                || path.equals(keptBuilds)
                || (name.startsWith(".")
                        && Path.of(SystemUtils.USER_HOME).equals(path.getParent())
                        && side.usersTop().equals(path.getParent()))
                || (side.isCheckout()
                        && FilenameUtils.isExtension(name, "class", "jar")
                        && FileTrees.upward(path, side.usersTop()).anyMatch(BenchmarkModule::isBuildOutput));
    }

    private boolean isCloned(Path file, long bytes) throws IOException {
        if (bytes < Clones.LEAST_BYTES) {
            return false;
        }
        FileStore store = Files.getFileStore(file);
        if (!clonable.containsKey(store)) {
            clonable.put(store, Clones.arePossible(file));
        }
        return requireNonNull(clonable.get(store));
    }

    private void count(Path entry, Cost cost) {
        costs.merge(entry, cost, Cost::and);
        if (++files > MOST_FILES) {
            throw refusal(MOST_FILES + " files", Cost::files);
        }
    }

    private BadInputException refusal(String limit, ToLongFunction<Cost> measure) {
        long most = costs.values().stream().mapToLong(measure).max().orElseThrow();
        Map<String, Cost> dearest = new LinkedHashMap<>();
        costs.entrySet().stream()
                .filter(entry -> measure.applyAsLong(entry.getValue()) >= most / 10)
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparingLong(measure).reversed()))
                .limit(MOST_NAMED)
                .forEach(entry ->
                        dearest.put(FileTrees.relative(Path.of(side.folder()), entry.getKey()), entry.getValue()));
        return new BadInputException(
                "Each side gets its own copy of your files, so that a benchmark cannot change them, and that copy would be over "
                        + limit + ". The largest parts: "
                        + dearest.entrySet().stream()
                                .map(entry -> entry.getKey() + " (" + size(entry.getValue().bytes)
                                        + (entry.getValue().files > 1
                                                ? " in " + entry.getValue().files + " files)"
                                                : ")"))
                                .collect(joining(", "))
                        + ". If no benchmark writes there, give "
                        + dearest.keySet().stream()
                                .map(path -> "--share " + ShellWords.quote(path))
                                .collect(joining(" "))
                        + (side.isCheckout() ? "." : ", or start in a folder with only what the benchmarks need."));
    }

    private static String size(long bytes) {
        return FileUtils.byteCountToDisplaySize(bytes);
    }

    private static void write(Item item, Path to) throws IOException {
        switch (item.kind) {
            case FOLDER -> Files.createDirectory(to);
            case FILE -> {
                try {
                    FileTrees.copy(item.from, to);
                } catch (NoSuchFileException deletedMeanwhile) {
                    // The user's folder is in use.
                }
            }
            case LINK, SHARED -> Files.createSymbolicLink(to, item.from);
            case REPOSITORY -> {
                Optional<GitFolder> repository = GitFolder.of(item.from);
                if (repository.isPresent()) {
                    Checkouts.ofHead(repository.get(), requireNonNull(to.getParent()));
                }
            }
        }
    }

    /** Where the side has a folder of that name, it keeps its own files and shares the others. */
    private static void share(Path from, Path to, List<Path> shared) throws IOException {
        if (Files.notExists(to, LinkOption.NOFOLLOW_LINKS)) {
            Files.createSymbolicLink(to, from);
            shared.add(from);
        } else if (Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : FileTrees.children(from)) {
                share(child, to.resolve(child.getFileName()), shared);
            }
        }
    }
}
