package dev.tensormark.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.fork.Scratch;
import dev.tensormark.os.Program;
import dev.tensormark.result.Secrets;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Builds a git ref and the working tree in temporary folders, so that the user's own files and build are untouched. */
@API(status = INTERNAL)
public final class GitBuilds implements AutoCloseable {
    private static final int LOG_LINES = 15;
    private static final Duration BUILD_LIMIT = Duration.ofHours(2);

    private final Path scratch;
    private final @Nullable String buildCommand;
    private final Path jar;
    private final Consumer<String> progress;
    private @Nullable Path worktree;

    /**
     * Both paths are relative to the working folder, which may lie anywhere in its repository.
     *
     * @param buildCommand for the system's shell; null to package with Maven
     * @param jar what the build makes
     */
    public GitBuilds(Scratch scratch, @Nullable String buildCommand, Path jar, Consumer<String> progress) {
        this.scratch = scratch.path();
        this.buildCommand = buildCommand;
        this.jar = jar;
        this.progress = progress;
    }

    public Side ofRef(String ref) throws IOException {
        String prefix = prefix();
        String commit = Git.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")
                .orElseThrow(() -> new BadInputException(
                        "'" + ref + "' is no branch, tag or commit here. In a shallow clone, fetch it first."))
                .strip();
        Path tree = scratch.resolve("base-tree");
        worktree = tree;
        // The user's hooks are meant for their own checkouts.
        Optional<String> added = Git.run(
                "-c",
                "core.hooksPath=" + scratch.resolve("no-hooks"),
                "worktree",
                "add",
                "--detach",
                tree.toString(),
                commit);
        if (added.isEmpty()) {
            throw new BadInputException(
                    "git cannot make a worktree of " + ref + ". Build it yourself and give the jar with --base.");
        }
        return build(ref + " (" + commit.substring(0, 12) + ")", tree.resolve(prefix));
    }

    /** The files that git tracks or would offer to add, as they are now. */
    public Side ofWorkingTree() throws IOException {
        String prefix = prefix();
        Path top = Path.of(Git.run("rev-parse", "--show-toplevel").orElseThrow().strip());
        Path copy = scratch.resolve("new-tree");
        String files = Git.run("-C", top.toString(), "ls-files", "-z", "--cached", "--others", "--exclude-standard")
                .orElseThrow();
        for (String file : new LinkedHashSet<>(List.of(StringUtils.split(files, '\0')))) {
            Path from = top.resolve(UserPaths.parse("./" + file));
            Path to = copy.resolve(file);
            if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
                FileUtils.copyDirectory(from.toFile(), to.toFile());
            } else if (Files.exists(from, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(requireNonNull(to.getParent()));
                Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
            }
        }
        return build("the working tree", copy.resolve(prefix));
    }

    private Side build(String name, Path folder) throws IOException {
        if (jar.isAbsolute()) {
            throw new BadInputException(
                    "With --base-ref, --jar is a path within the project, such as target/benchmarks.jar.");
        }
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("This folder does not exist in " + name + ". Choose a ref that has it.");
        }
        String wrapper = SystemUtils.IS_OS_WINDOWS ? "mvnw.cmd" : "./mvnw";
        String command = requireNonNullElse(
                buildCommand, (Files.exists(folder.resolve(wrapper)) ? wrapper : "mvn") + " -B -q -DskipTests package");
        progress.accept("Building " + name + " with: " + Secrets.inText(command));
        Path log = scratch.resolve("build.log");
        if (!succeeds(command, folder, log)) {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()).forEach(progress);
            throw new BadInputException(
                    "The build of " + name + " failed, as shown above. Fix it, or give another command with --build.");
        }
        if (!Files.exists(folder.resolve(jar))) {
            throw new BadInputException(
                    "The build of " + name + " made no " + jar + ". Name the JMH jar that it makes with --jar.");
        }
        return Side.ofJar(folder.resolve(jar)).named(name);
    }

    private static boolean succeeds(String command, Path folder, Path log) throws IOException {
        List<String> shell = SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c", command) : List.of("sh", "-c", command);
        try (OutputStream out = Files.newOutputStream(log)) {
            return new Program(shell, folder, BUILD_LIMIT).succeeds(out, out);
        } catch (TimeoutException e) {
            throw new BadInputException("'" + command + "' was still running after " + BUILD_LIMIT.toHours()
                    + " hours and was killed. Build the jars yourself, and give them with --base and --new.");
        }
    }

    private static String prefix() {
        return Git.run("rev-parse", "--show-prefix")
                .orElseThrow(() -> new BadInputException(
                        "--base-ref needs git, and must be run in a git repository that you own."))
                .strip();
    }

    /** Makes the repository forget the worktree. */
    @Override
    public void close() {
        if (worktree != null) {
            Git.run("worktree", "remove", "--force", "--force", worktree.toString());
            worktree = null;
        }
    }
}
