package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Reasons;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** The {@code .git} folder of one of the user's repositories, which is only ever read. */
record GitFolder(Path path) {
    /** Settings that describe the user's own folders and formats. In another repository they would be wrong, or lead back. */
    private static final Pattern NOT_LENT = Pattern.compile(
            "core\\.(repositoryformatversion|bare|worktree|hookspath|fsmonitor|sparsecheckout\\w*|splitindex)|(extensions|index|include|includeif)\\..*");

    private static final String OWN_SETTINGS = "[gc]\nauto = 0\n[maintenance]\nauto = false\n[lfs]\nstorage = lfs\n";

    /** Nothing if the folder is not the top of a repository. */
    static Optional<GitFolder> of(Path workTree) {
        return Listing.isRepository(workTree)
                ? Git.runIn(workTree, "rev-parse", "--absolute-git-dir")
                        .map(found -> new GitFolder(Path.of(StringUtils.chomp(found))))
                : Optional.empty();
    }

    Optional<String> commit(String name) {
        return run("rev-parse", "--verify", "--quiet", name + "^{commit}");
    }

    /** The repositories of its submodules, which git keeps after one is moved or removed. */
    List<GitFolder> modules() {
        return under(path.resolve("modules")).toList();
    }

    /** With those that they include, and those of its submodules at any depth. */
    Stream<Path> settingsFiles() {
        return Stream.concat(
                Stream.of(StringUtils.split(
                                run("config", "--list", "--name-only", "--show-origin", "-z")
                                        .orElse(""),
                                '\0'))
                        .filter(origin -> origin.startsWith("file:"))
                        .distinct()
                        .map(origin -> path.resolve(StringUtils.substringAfter(origin, ':'))),
                modules().stream().flatMap(GitFolder::settingsFiles));
    }

    /** Where Git LFS keeps the content with this digest. */
    Function<String, Path> largeFiles() {
        Path store =
                common().resolve(run("config", "lfs.storage").orElse("lfs")).resolve("objects");
        return digest -> store.resolve(digest.substring(0, 2))
                .resolve(digest.substring(2, 4))
                .resolve(digest);
    }

    /**
     * Makes the folder a repository of its own, with this one's refs and settings and no files yet. It borrows the objects, as
     * {@code git clone --shared} does. That command would copy a shallow clone, and leave out the commits that no branch has.
     */
    void lendTo(Path tree, Optional<String> head) throws IOException {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Map<String, String> formats = Map.of(
                "GIT_DEFAULT_HASH",
                run("config", "extensions.objectformat").orElse("sha1"),
                "GIT_DEFAULT_REF_FORMAT",
                "files");
        if (Git.run(Files.createDirectories(tree), formats, errors, "init", "--quiet", "--template=")
                .isEmpty()) {
            FullDiskException.throwIfSaidIn(errors.toString(UTF_8));
            throw new BadInputException(
                    "git init failed in " + tree + ". It said: " + Reasons.tidy(errors.toString(UTF_8)));
        }
        Path own = tree.resolve(".git");
        Path common = common();
        // In two steps, since Git LFS hard-links the content that it finds beside a folder that is borrowed from
        // directly.
        borrow(own.resolve("objects"), "../borrowed/objects");
        borrow(own.resolve("borrowed/objects"), common.resolve("objects").toString());
        for (String file : List.of("shallow", "info/exclude", "info/attributes")) {
            if (Files.isRegularFile(common.resolve(file))) {
                FileUtils.copyFile(
                        common.resolve(file).toFile(), own.resolve(file).toFile());
            }
        }
        Files.writeString(
                own.resolve("packed-refs"),
                run("for-each-ref", "--format=%(objectname) %(refname)")
                        .filter(refs -> !refs.isEmpty())
                        .map(refs -> refs + "\n")
                        .orElse(""));
        Files.writeString(own.resolve("config"), settings() + OWN_SETTINGS, StandardOpenOption.APPEND);
        if (head.isPresent()) {
            Files.writeString(own.resolve("HEAD"), head.get() + "\n");
        }
    }

    private static void borrow(Path objects, String from) throws IOException {
        Files.writeString(Files.createDirectories(objects.resolve("info")).resolve("alternates"), from + "\n");
    }

    /** In the form of git's settings file. A checkout needs the filters and line endings, and a partial clone its remote. */
    private String settings() {
        StringBuilder file = new StringBuilder();
        for (String entry : StringUtils.split(
                run("config", "--local", "--includes", "--list", "-z").orElse(""), '\0')) {
            String key = StringUtils.substringBefore(entry, '\n');
            int first = key.indexOf('.');
            int last = key.lastIndexOf('.');
            if (!NOT_LENT.matcher(key).matches()) {
                file.append("[%s%s]\n%s%s\n"
                        .formatted(
                                key.substring(0, first),
                                first == last ? "" : " " + quoted(key.substring(first + 1, last)),
                                key.substring(last + 1),
                                key.equals(entry) ? "" : " = " + quoted(StringUtils.substringAfter(entry, '\n'))));
            }
        }
        return file.toString();
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    /** The folder that all worktrees of the repository share. */
    private Path common() {
        return path.resolve(run("rev-parse", "--git-common-dir").orElse(".")).normalize();
    }

    /** A removed submodule's settings name a work tree that is gone, so another is given. */
    private Optional<String> run(String... arguments) {
        return Git.runIn(path, ArrayUtils.insert(0, arguments, "--git-dir=" + path, "--work-tree=" + path))
                .map(StringUtils::chomp);
    }

    /** A submodule's name may hold slashes. */
    private static Stream<GitFolder> under(Path folder) {
        return Files.isRegularFile(folder.resolve("HEAD"))
                ? Stream.of(new GitFolder(folder))
                : FileTrees.children(folder).stream().flatMap(GitFolder::under);
    }
}
