package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The git program. It finds its repository from the folder alone, whatever a hook has put into the environment. */
public final class Git {
    private static final Duration LIMIT = Duration.ofMinutes(15);
    /** What {@code git rev-parse --local-env-vars} lists, in any version. With them, a command would work on the user's index. */
    public static final List<String> LOCAL_VARIABLES = List.of(StringUtils.split("""
            GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_COMMON_DIR GIT_CONFIG GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_DIR
            GIT_GRAFT_FILE GIT_IMPLICIT_WORK_TREE GIT_INDEX_FILE GIT_INTERNAL_SUPER_PREFIX GIT_NO_REPLACE_OBJECTS
            GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_REPLACE_REF_BASE GIT_SHALLOW_FILE GIT_WORK_TREE"""));

    private Git() {}

    /** What git printed in the working folder, or nothing if it failed or is not installed. */
    public static Optional<String> run(String... arguments) {
        return runWith(Map.of(), arguments);
    }

    /** As {@link #run}, with further variables. */
    public static Optional<String> runWith(Map<String, String> variables, String... arguments) {
        return run(Path.of("").toAbsolutePath(), variables, OutputStream.nullOutputStream(), arguments);
    }

    static Optional<String> runIn(Path folder, String... arguments) {
        return run(folder, Map.of(), OutputStream.nullOutputStream(), arguments);
    }

    static Optional<String> run(Path folder, Map<String, String> variables, OutputStream errors, String... arguments) {
        return bytes(folder, variables, errors, arguments).map(printed -> new String(printed, UTF_8));
    }

    /** A committed file as it is, whatever its encoding. */
    static byte[] blob(Path folder, String name) {
        return bytes(folder, Map.of(), OutputStream.nullOutputStream(), "cat-file", "blob", name)
                .orElseThrow(
                        () -> new BadInputException("git cannot read " + name + ". Check that git show works on it."));
    }

    private static Optional<byte[]> bytes(
            Path folder, Map<String, String> variables, OutputStream errors, String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Map<String, @Nullable String> environment = environment(variables);
        // Containers give safe.directory and credentials this way. It names no repository, and git itself keeps it for
        // a submodule.
        environment.remove("GIT_CONFIG_COUNT");
        try {
            return new Program(List.of(ArrayUtils.insert(0, arguments, "git")), folder, LIMIT, environment)
                            .succeeds(printed, errors)
                    ? Optional.of(printed.toByteArray())
                    : Optional.empty();
        } catch (IOException notInstalled) {
            return Optional.empty();
        } catch (TimeoutException e) {
            throw new BadInputException("git " + String.join(" ", arguments) + " was still running after "
                    + LIMIT.toMinutes() + " minutes and was killed. Check that it works by hand.");
        }
    }

    /** The entries that a command with {@code -z} prints. */
    static List<String> list(Path folder, String... arguments) {
        String printed = runIn(folder, arguments)
                .orElseThrow(() -> new BadInputException(
                        "git " + arguments[0] + " failed in " + folder + ". Check that it works by hand."));
        return List.of(StringUtils.split(printed, '\0'));
    }

    /** The top of the repository that holds the working folder. */
    public static Optional<Path> top() {
        return run("rev-parse", "--show-toplevel")
                .map(StringUtils::chomp)
                .filter(StringUtils::isNotEmpty)
                .map(Path::of);
    }

    /** All that git reads for the repository with this top folder and for its submodules, the user's own included. None for any other folder. */
    public static List<Path> settingsFilesOf(Path top) {
        return GitFolder.of(top).stream().flatMap(GitFolder::settingsFiles).toList();
    }

    /** A setting that names a folder of ours with no hooks. The user's are meant for their own checkouts. */
    static String noHooks(Path ourFolder) {
        return "core.hooksPath=" + ourFolder.resolve(".git/no-hooks");
    }

    /** These variables, and none that ties a program to the user's repository. */
    static Map<String, @Nullable String> environment(Map<String, String> variables) {
        Map<String, @Nullable String> changes = new HashMap<>(variables);
        LOCAL_VARIABLES.forEach(name -> changes.put(name, null));
        return changes;
    }
}
