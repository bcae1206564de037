package dev.tensormark.project;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.ShellWords;
import dev.tensormark.common.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Files named as {@code REF:PATH}, with those beside them and their Git LFS content. They last as long as the temporary folder. */
public final class CommittedFiles {
    private final Path scratch;

    private final Map<String, Path> trees = new HashMap<>();

    public CommittedFiles(Scratch scratch) {
        this.scratch = scratch.path();
    }

    /** Any other name is returned as it is. As in git, PATH starts at the repository's top unless it starts with a dot and a slash. */
    public String locate(String name) throws IOException {
        int colon = name.indexOf(':');
        if (colon < 1 || name.matches("[A-Za-z]:[\\\\/].*") || new File(name).exists()) {
            return name;
        }
        String ref = name.substring(0, colon);
        String path = name.substring(colon + 1);
        String commit = GitBuilds.commitOf(ref);
        Path top = Git.top().orElseThrow();
        Path tree = trees.get(commit);
        if (tree == null) {
            tree = Files.createTempDirectory(scratch, "tree");
            Checkouts.ofCommit(top, commit, tree);
            // A link into the user's tree would lead to the working tree's model. Nothing writes here, so others can
            // stay.
            new SideFiles(top, "", tree, Set.of(), List.of(), List.of(Path.of("")), Set.of()).redirectLinks();
            trees.put(commit, tree);
        }
        Path file = tree.resolve(
                        path.matches("\\.\\.?/.*")
                                ? FileTrees.relative(top, Path.of("").toRealPath())
                                : "")
                .resolve(UserPaths.parse(path))
                .normalize();
        if (!file.startsWith(tree) || !Files.isRegularFile(file)) {
            throw new BadInputException(ref + " has no file " + path
                    + ". Give its path from the top of the repository, or after ./ from here.");
        }
        if (LargeFiles.isPointer(file)) {
            throw new BadInputException(name
                    + " is in Git LFS, and its content is not here. Get it with: git lfs pull; git lfs fetch origin "
                    + ShellWords.quote(ref));
        }
        return file.toString();
    }
}
