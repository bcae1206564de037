package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.UserPaths;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks a repository and its submodules out into repositories of their own, so that a build sees their history and cannot change the user's. */
final class Checkouts {
    private Checkouts() {}

    /** Returns the submodules and the files in Git LFS whose content is not in the checkout. */
    static Set<String> ofCommit(Path usersTree, String commit, Path tree) throws IOException {
        return ofCommit(gitFolder(usersTree), usersTree, commit, tree);
    }

    /** Its visible files as they are now, but for those that the test leaves out. */
    static void ofWorkingTree(Path usersTree, Path tree, Predicate<Path> leftOut) throws IOException {
        ofHead(gitFolder(usersTree), tree);
        for (String file : Listing.VISIBLE.here(usersTree)) {
            Path from = usersTree.resolve(UserPaths.parse("./" + file)).normalize();
            if (leftOut.test(from)) {
                continue;
            }
            if (!Files.isSymbolicLink(from) && Listing.isRepository(from)) {
                ofWorkingTree(from, tree.resolve(file), leftOut);
            } else if (Files.exists(from, LinkOption.NOFOLLOW_LINKS) && FileTrees.canHold(tree.resolve(file), tree)) {
                FileTrees.copy(from, tree.resolve(file));
            }
        }
    }

    /** With no files, and an index as the latest commit has it, so that git finds the same changes as in the user's own tree. */
    static void ofHead(GitFolder repository, Path tree) throws IOException {
        repository.lendTo(tree, repository.commit("HEAD"));
        Git.runIn(tree, "-c", Git.noHooks(tree), "read-tree", "HEAD");
    }

    private static Set<String> ofCommit(GitFolder repository, Path usersTree, String commit, Path tree)
            throws IOException {
        repository.lendTo(tree, Optional.of(commit));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (Git.run(
                        tree,
                        Map.of("GIT_LFS_SKIP_SMUDGE", "1"),
                        errors,
                        "-c",
                        Git.noHooks(tree),
                        "read-tree",
                        "--no-recurse-submodules",
                        "--reset",
                        "-u",
                        commit)
                .isEmpty()) {
            FullDiskException.throwIfSaidIn(errors.toString(UTF_8));
            throw new BadInputException("git cannot check out " + commit + " of " + usersTree
                    + ". Fetch it, or build the jar yourself and give it with --base. It said: "
                    + Reasons.tidy(errors.toString(UTF_8)));
        }
        Set<String> absent = new TreeSet<>(LargeFiles.fill(tree, repository, usersTree));
        Map<String, String> submodules = Listing.submodules(tree);
        for (Map.Entry<String, String> submodule : submodules.entrySet()) {
            String path = submodule.getKey();
            Optional<Source> source = source(repository, usersTree, path, submodule.getValue(), submodules.keySet());
            if (source.isEmpty()) {
                absent.add(path);
            } else {
                ofCommit(source.get().repository, source.get().usersTree, submodule.getValue(), tree.resolve(path))
                        .forEach(inner -> absent.add(path + "/" + inner));
            }
        }
        return absent;
    }

    /** A submodule's repository, and the folder in which the user has or had its files. */
    private record Source(GitFolder repository, Path usersTree) {}

    /**
     * A submodule is found by its commit, since it may have moved. One that the user has not checked out stays empty here too.
     *
     * @param siblings the paths of all submodules of the commit that is being checked out
     */
    private static Optional<Source> source(
            GitFolder parent, Path usersTree, String path, String commit, Set<String> siblings) {
        Path same = usersTree.resolve(path);
        Set<String> users =
                Listing.isRepository(usersTree) ? Listing.submodules(usersTree).keySet() : Set.of();
        if (users.contains(path) && !Listing.isRepository(same)) {
            return Optional.empty();
        }
        List<Path> moved = users.stream()
                .filter(other -> !siblings.contains(other))
                .map(usersTree::resolve)
                .filter(Listing::isRepository)
                .toList();
        Optional<Source> found = Stream.concat(
                        Stream.concat(Stream.of(same), moved.stream())
                                .flatMap(folder -> GitFolder.of(folder).map(own -> new Source(own, folder)).stream()),
                        parent.modules().stream().map(kept -> new Source(kept, same)))
                .filter(source -> source.repository.commit(commit).isPresent())
                .findFirst();
        if (found.isEmpty() && (!moved.isEmpty() || !FileTrees.children(same).isEmpty())) {
            throw new BadInputException(
                    "Commit " + commit + " of the submodule " + path
                            + " is not here, so one side would lack its files. Fetch its history, or check out that side once and run: git submodule update --init");
        }
        return found;
    }

    private static GitFolder gitFolder(Path usersTree) {
        return GitFolder.of(usersTree)
                .orElseThrow(() -> new BadInputException(
                        "git cannot read the repository in " + usersTree + ". Check that git status works there."));
    }
}
