package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.UserPaths;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Temporary worktrees of a repository and of its submodules, so that a build sees their history. Closing removes them. */
final class Checkouts implements AutoCloseable {
    private final Path scratch;
    private final Deque<Worktree> made = new ArrayDeque<>();
    private final Set<Path> tidied = new HashSet<>();

    private record Worktree(Path repository, Path tree) {
        void remove() {
            Git.runIn(repository, "worktree", "remove", "--force", "--force", tree.toString());
        }
    }

    Checkouts(Path scratch) {
        this.scratch = scratch;
    }

    /** A submodule that the user has not checked out stays empty here too. */
    void ofCommit(Path repository, String commit, Path tree) throws IOException {
        add(repository, commit, tree, "--checkout");
        LargeFiles.fill(tree, repository, noHooks());
        for (Map.Entry<String, String[]> submodule : Listing.submodules(
                        repository, "ls-tree", "-r", "-z", "--full-tree", commit)
                .entrySet()) {
            ofCommit(repository.resolve(submodule.getKey()), submodule.getValue()[2], tree.resolve(submodule.getKey()));
        }
    }

    /** Its visible files, as they are now. */
    void ofWorkingTree(Path repository, Path tree) throws IOException {
        add(repository, "HEAD", tree, "--no-checkout");
        for (String file : Listing.VISIBLE.here(repository)) {
            Path from = repository.resolve(UserPaths.parse("./" + file));
            Path to = tree.resolve(file);
            if (!Files.isSymbolicLink(from) && Listing.isRepository(from)) {
                ofWorkingTree(from, to);
            } else if (Files.exists(from, LinkOption.NOFOLLOW_LINKS)) {
                FileTrees.copy(from, to);
            }
        }
        // Fills the empty index, so that git finds the same changes as in the user's own tree.
        Git.runIn(tree, "-c", noHooks(), "read-tree", "HEAD");
    }

    private void add(Path repository, String commit, Path tree, String checkout) {
        if (tidied.add(repository.normalize())) {
            removeThoseOfKilledRuns(repository);
        }
        made.push(new Worktree(repository, tree));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (Git.run(
                        repository,
                        Map.of("GIT_LFS_SKIP_SMUDGE", "1"),
                        errors,
                        "-c",
                        noHooks(),
                        "worktree",
                        "add",
                        "--quiet",
                        checkout,
                        "--detach",
                        tree.toString(),
                        commit)
                .isEmpty()) {
            FullDiskException.throwIfSaidIn(errors.toString(UTF_8));
            throw new BadInputException("git cannot check out " + commit + " of " + repository.normalize()
                    + ". Fetch it, or build the jar yourself and give it with --base. It said: "
                    + Reasons.tidy(errors.toString(UTF_8)));
        }
    }

    /** Not {@code worktree prune}, which would also forget the user's own on a drive that is not mounted. */
    private static void removeThoseOfKilledRuns(Path repository) {
        Git.runIn(repository, "worktree", "list", "--porcelain").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("worktree ") && line.contains("/" + Scratch.PREFIX))
                .map(line -> Path.of(StringUtils.substringAfter(line, ' ')))
                .filter(Scratch::isLeftOver)
                .forEach(tree -> new Worktree(repository, tree).remove());
    }

    /** The user's hooks are meant for their own checkouts. */
    private String noHooks() {
        return "core.hooksPath=" + scratch.resolve("no-hooks");
    }

    @Override
    public void close() {
        while (!made.isEmpty()) {
            made.pop().remove();
        }
    }
}
