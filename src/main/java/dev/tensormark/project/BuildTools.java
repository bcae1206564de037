package dev.tensormark.project;

import dev.tensormark.agent.BoundedLog;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Program;
import dev.tensormark.common.Secrets;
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
import org.apache.commons.lang3.SystemUtils;

/**
 * Runs the programs that build one checkout.
 *
 * @param name the side's
 * @param tree the top of its checkout
 */
record BuildTools(String name, Path tree, Path jdk, Consumer<String> progress) {
    private static final int LOG_LINES = 15;
    private static final Duration LIMIT = Duration.ofHours(2);

    void shell(String command, Path folder) {
        run(command, SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c", command) : List.of("sh", "-c", command), folder);
    }

    /** Maven or Gradle, through the project's wrapper if it has one. The user is shown only the middle arguments. */
    void tool(String tool, Path folder, List<String> first, List<String> shown, List<String> last) {
        String wrapperName = tool + "w" + (!SystemUtils.IS_OS_WINDOWS ? "" : tool.equals("mvn") ? ".cmd" : ".bat");
        Optional<Path> wrapper = FileTrees.upward(folder, tree)
                .map(parent -> parent.resolve(wrapperName))
                .filter(Files::isExecutable)
                .findFirst();
        List<String> command = new ArrayList<>(SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c") : List.of());
        command.add(wrapper.map(Path::toString).orElse(tool));
        Stream.of(first, shown, last).forEach(command::addAll);
        run((wrapper.isPresent() ? "./" + wrapperName : tool) + " " + String.join(" ", shown), command, folder);
    }

    void run(String shown, List<String> command, Path folder) {
        progress.accept("Building " + name + " with: " + Secrets.inText(shown));
        BoundedLog log = new BoundedLog();
        try {
            if (new Program(command, folder, LIMIT, Git.environment(Map.of("JAVA_HOME", jdk.toString())))
                    .succeeds(log, log)) {
                return;
            }
        } catch (IOException e) {
            throw new BadInputException(
                    command.get(0) + " cannot be started. Install it, or give another command with --build.");
        } catch (TimeoutException e) {
            throw failure("was still running after " + LIMIT.toHours()
                    + " hours and was killed. Build the jars yourself, and give them with --base and --new.");
        }
        List<String> lines = log.toString().lines().toList();
        lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())
                .forEach(line -> progress.accept(Secrets.inText(line.replaceAll("\\e\\[[0-9;]*m", ""))));
        FullDiskException.throwIfSaidIn(log.toString());
        throw failure("failed, as shown above, with JAVA_HOME=" + jdk
                + ". Fix it, add arguments with --build-args, or give another command with --build.");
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
