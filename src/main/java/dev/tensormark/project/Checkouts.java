package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Temporary worktrees of a repository and of its submodules, so that a build sees their history. Closing removes them. */
final class Checkouts implements AutoCloseable {
    private static final String SUBMODULE_MODE = "160000 ";

    private final Path scratch;
    private final Deque<Worktree> made = new ArrayDeque<>();

    private record Worktree(Path repository, Path tree) {}

    Checkouts(Path scratch) {
        this.scratch = scratch;
    }

    /** A submodule that the user has not checked out stays empty here too. */
    void ofCommit(Path repository, String commit, Path tree) {
        add(repository, commit, tree, "--checkout");
        for (String line : lines(repository, "ls-tree", "-r", "-z", "--full-tree", commit)) {
            Path path = line.startsWith(SUBMODULE_MODE)
                    ? UserPaths.parse("./" + StringUtils.substringAfter(line, '\t'))
                    : null;
            if (path != null && isRepository(repository.resolve(path))) {
                ofCommit(
                        repository.resolve(path),
                        StringUtils.split(line)[2],
                        tree.resolve(path).normalize());
            }
        }
    }

    /** Those under a folder that git tracks or would offer to add. */
    static Set<String> visibleFiles(Path folder) {
        return new LinkedHashSet<>(lines(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"));
    }

    /** Its visible files, as they are now. */
    void ofWorkingTree(Path repository, Path tree) throws IOException {
        add(repository, "HEAD", tree, "--no-checkout");
        for (String file : visibleFiles(repository)) {
            Path from = repository.resolve(UserPaths.parse("./" + file));
            Path to = tree.resolve(file);
            if (!Files.isSymbolicLink(from) && isRepository(from)) {
                ofWorkingTree(from, to);
            } else if (Files.exists(from, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(requireNonNull(to.getParent()));
                Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
            }
        }
        // Fills the empty index, so that git finds the same changes as in the user's own tree.
        Git.run("-C", tree.toString(), "read-tree", "HEAD");
    }

    private void add(Path repository, String commit, Path tree, String checkout) {
        made.push(new Worktree(repository, tree));
        // The user's hooks are meant for their own checkouts.
        if (Git.run(
                        "-C",
                        repository.toString(),
                        "-c",
                        "core.hooksPath=" + scratch.resolve("no-hooks"),
                        "worktree",
                        "add",
                        checkout,
                        "--detach",
                        tree.toString(),
                        commit)
                .isEmpty()) {
            throw new BadInputException("git cannot check out " + commit + " of " + repository.normalize()
                    + ". Fetch it, or build the jar yourself and give it with --base.");
        }
    }

    private static boolean isRepository(Path folder) {
        return Files.exists(folder.resolve(".git"));
    }

    private static List<String> lines(Path repository, String... arguments) {
        return List.of(StringUtils.split(
                Git.run(ArrayUtils.insert(0, arguments, "-C", repository.toString()))
                        .orElseThrow(() -> new BadInputException(
                                "git " + arguments[0] + " failed in " + repository + ". Check that it works by hand.")),
                '\0'));
    }

    @Override
    public void close() {
        while (!made.isEmpty()) {
            Worktree last = made.pop();
            Git.run("-C", last.repository.toString(), "worktree", "remove", "--force", "--force", last.tree.toString());
        }
    }
}
