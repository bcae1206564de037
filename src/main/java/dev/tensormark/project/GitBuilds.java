package dev.tensormark.project;

import dev.tensormark.fork.Scratch;
import dev.tensormark.workload.BadInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Builds a git ref and the working tree in temporary folders, so that the user's own files and build are untouched. */
public final class GitBuilds implements AutoCloseable {
    private final Path scratch;
    private final Recipe recipe;
    private final Consumer<String> progress;
    private final Checkouts checkouts;
    private final KeptBuilds kept = KeptBuilds.ofThisUser();

    private boolean searched;
    private @Nullable BenchmarkModule module;

    /** As Maven and Gradle choose it. The forks run on it too. */
    private final Path jdk = Path.of(StringUtils.defaultIfBlank(System.getenv("JAVA_HOME"), SystemUtils.JAVA_HOME));

    /** The recipe's paths are relative to the working folder, which may lie anywhere in its repository. */
    public GitBuilds(Scratch scratch, Recipe recipe, Consumer<String> progress) {
        this.scratch = scratch.path();
        this.recipe = recipe;
        this.progress = progress;
        checkouts = new Checkouts(this.scratch);
    }

    public Side ofRef(String ref) throws IOException {
        String commit = commitOf(ref);
        return ofCommit(commit, ref + " (" + commit.substring(0, 12) + ")");
    }

    public Side ofCommit(Commit commit) throws IOException {
        return ofCommit(commit.id(), commit.brief());
    }

    /** With no change in it, it is its commit, and is built and kept as that. */
    public Side ofWorkingTree() throws IOException {
        String name = "the working tree";
        Path top = top();
        if (Git.run(
                        "--no-optional-locks",
                        "-C",
                        top.toString(),
                        "status",
                        "--porcelain",
                        "--untracked-files=normal",
                        "--ignore-submodules=none")
                .filter(String::isEmpty)
                .isPresent()) {
            return ofCommit(commitOf("HEAD"), name);
        }
        Path tree = Files.createTempDirectory(scratch, "tree");
        checkouts.ofWorkingTree(top, tree);
        return side(name, build(name, tree));
    }

    private Side ofCommit(String commit, String name) throws IOException {
        Path release = jdk.resolve("release");
        String key = DigestUtils.sha256Hex(Arrays.asList(
                                commit,
                                prefix(),
                                recipe.command(),
                                recipe.jar(),
                                module(),
                                jdk,
                                Files.exists(release) ? Files.readString(release) : "")
                        .toString())
                .substring(0, 32);
        Optional<List<Path>> earlier = recipe.afresh() ? Optional.empty() : kept.find(key);
        if (earlier.isPresent()) {
            progress.accept("Using the earlier build of " + name + ". --rebuild makes it again.");
            return side(name, earlier.get());
        }
        Path tree = Files.createTempDirectory(scratch, "tree");
        checkouts.ofCommit(top(), commit, tree);
        List<Path> entries = build(name, tree);
        try {
            kept.keep(key, entries, tree);
        } catch (IOException e) {
            progress.accept(
                    "The build cannot be kept in " + kept.root() + ". TENSORMARK_CACHE_DIR names another folder.");
        }
        return side(name, entries);
    }

    private List<Path> build(String name, Path tree) throws IOException {
        if (recipe.jar() != null && new File(recipe.jar()).isAbsolute()) {
            throw new BadInputException(
                    "For a commit that is built, --jar is a path within the project, such as target/benchmarks.jar.");
        }
        Path folder = tree.resolve(prefix());
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("This folder does not exist in " + name + ". Choose a ref that has it.");
        }
        return new Project(name, folder, jdk, progress).build(recipe, module());
    }

    /** From the user's own tree, so that both sides build the same one. */
    private @Nullable BenchmarkModule module() throws IOException {
        Path here = top().resolve(prefix());
        if (!searched && Project.needsAModule(here, recipe)) {
            module = BenchmarkModule.find(here, Checkouts.visibleFiles(here), recipe)
                    .orElse(null);
        }
        searched = true;
        return module;
    }

    private Side side(String name, List<Path> entries) {
        return new Side(name, ClassPaths.join(entries), Side.javaIn(jdk), List.of());
    }

    static String commitOf(String ref) {
        prefix();
        return Git.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")
                .orElseThrow(() -> new BadInputException(
                        "'" + ref + "' is no branch, tag or commit here. In a shallow clone, fetch it first."))
                .strip();
    }

    private static Path top() {
        return Path.of(repository("--show-toplevel"));
    }

    private static String prefix() {
        return repository("--show-prefix");
    }

    private static String repository(String question) {
        return Git.run("rev-parse", question)
                .orElseThrow(() -> new BadInputException(
                        "Building a commit needs git, and must be run in a git repository that you own."))
                .strip();
    }

    /** Makes the repository forget the worktrees. */
    @Override
    public void close() {
        checkouts.close();
    }
}
