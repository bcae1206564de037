package dev.tensormark.project;

import dev.tensormark.agent.BoundedLog;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Program;
import dev.tensormark.common.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.SystemUtils;

/**
 * Runs the programs that build one checkout.
 *
 * @param name the side's
 * @param tree the top of its checkout
 */
record BuildTools(String name, Path tree, Path jdk, Consumer<String> progress) {
    private static final Duration LIMIT = Duration.ofHours(2);

    /** A program to run, and how it is shown to the user. */
    record Command(String shown, List<String> words, Path folder) {}

    Command shell(String command, Path folder) {
        return new Command(
                command,
                SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c", command) : List.of("sh", "-c", command),
                folder);
    }

    /** Maven or Gradle, through the project's wrapper if it has one. The user is shown only the middle arguments. */
    Command tool(String tool, Path folder, List<String> first, List<String> shown, List<String> last) {
        String wrapperName = tool + "w" + (!SystemUtils.IS_OS_WINDOWS ? "" : tool.equals("mvn") ? ".cmd" : ".bat");
        Optional<Path> wrapper = FileTrees.upward(folder, tree)
                .map(parent -> parent.resolve(wrapperName))
                .filter(Files::isExecutable)
                .findFirst();
        List<String> command = new ArrayList<>(SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c") : List.of());
        command.add(wrapper.map(Path::toString).orElse(tool));
        Stream.of(first, shown, last).forEach(command::addAll);
        return new Command(
                (wrapper.isPresent() ? "./" + wrapperName : tool) + " " + String.join(" ", shown), command, folder);
    }

    void run(Command command) {
        Optional<BuildLog> failed = build(command);
        if (failed.isPresent()) {
            throw failure("failed, as shown above, with JAVA_HOME=" + jdk + ". "
                    + failed.get().jdkAdvice(jdk).orElse("Fix it, or give another command with --build."));
        }
    }

    /** If the gate's command fails, the project's own is tried, which tells the user whose fault it is. */
    void run(Command ours, IOSupplier<Command> projectsOwn) throws IOException {
        Optional<BuildLog> failed = build(ours);
        if (failed.isEmpty()) {
            return;
        }
        Command own = projectsOwn.get();
        progress.accept("That failed. Trying the project's own command"
                + (own.folder.equals(tree) ? "" : " in " + FileTrees.relative(tree, own.folder)) + ": "
                + Secrets.inText(own.shown));
        Optional<BuildLog> ownFailed = attempt(own);
        throw failure("failed, as shown above, with JAVA_HOME=" + jdk + ". The project's own command "
                + (ownFailed.isPresent() ? "fails too. " : "works. ")
                + Stream.concat(failed.stream(), ownFailed.stream())
                        .flatMap(log -> log.jdkAdvice(jdk).stream())
                        .findFirst()
                        .orElse(
                                ownFailed.isPresent()
                                        ? "Fix the build, give it what it needs with --build-args, or choose other modules with --module."
                                        : "Give it with --build, and what it makes with --jar or --cp."));
    }

    private Optional<BuildLog> build(Command command) {
        progress.accept("Building " + name + " with: " + Secrets.inText(command.shown));
        Optional<BuildLog> failed = attempt(command);
        failed.ifPresent(log -> log.linesThatMatter().forEach(line -> progress.accept(Secrets.inText(line))));
        return failed;
    }

    /** What it printed, if it failed. */
    private Optional<BuildLog> attempt(Command command) {
        BoundedLog log = new BoundedLog();
        try {
            if (new Program(command.words, command.folder, LIMIT, Git.environment(Map.of("JAVA_HOME", jdk.toString())))
                    .succeeds(log, log)) {
                return Optional.empty();
            }
        } catch (IOException e) {
            throw new BadInputException(
                    command.words.get(0) + " cannot be started. Install it, or give another command with --build.");
        } catch (TimeoutException e) {
            throw failure("was still running after " + LIMIT.toHours()
                    + " hours and was killed. Build the jars yourself, and give them with --base and --new.");
        }
        FullDiskException.throwIfSaidIn(log.toString());
        // The checkout will be gone, and the user has the same files under their own top folder.
        return Optional.of(new BuildLog(log.toString().replace(tree + File.separator, "")));
    }

    BadInputException failure(String what) {
        return new BadInputException("The build of " + name + " " + what);
    }

    /** The class path of the JMH jar that a path or a pattern names. */
    List<Path> jar(Path under, String pattern) throws IOException {
        Path jar = ClassPaths.jarMatching(under, pattern)
                .orElseThrow(() -> failure("made no " + pattern
                        + ". Name the JMH jar that it makes with --jar, or its class path with --cp."));
        try {
            Side.checkJar(jar);
        } catch (BadInputException e) {
            throw failure("made no usable jar: " + e.getMessage());
        }
        return ClassPaths.entries(jar.toString());
    }
}
