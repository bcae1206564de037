package dev.tensormark.measure.turns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Jvm;
import dev.tensormark.common.Scratch;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.project.Git;
import dev.tensormark.project.Side;
import dev.tensormark.project.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Starts JVMs of our agent on one side's class path, in its own copy of its files and with its environment. Closing deletes the copy. */
public final class SideLauncher implements AutoCloseable {
    private final Side side;
    private final Path agent;
    private final Path folder;
    private final @Nullable Workspace workspace;

    public SideLauncher(String role, Side side, Scratch scratch) throws IOException {
        this.side = side;
        agent = AgentClasses.in(scratch);
        folder = Files.createTempDirectory(scratch.path(), role);
        workspace = side.files() == null ? null : new Workspace(side.files(), folder.resolve("files"));
        Files.createDirectory(temporary());
        Files.createDirectory(changedClasses());
    }

    /** The folder that holds every file of these JVMs. */
    public Path folder() {
        return folder;
    }

    Path temporary() {
        return folder.resolve("tmp");
    }

    /** The classes in this folder come before the side's own. */
    private Path changedClasses() {
        return folder.resolve("spliced");
    }

    /** Makes later JVMs load a changed copy of one of the side's classes. Returns false if the change leaves it alone. */
    boolean rewrite(String className, Function<byte[], Optional<byte[]>> change) throws IOException {
        String file = className.replace('.', '/') + ".class";
        Optional<byte[]> changed = change.apply(side.resource(file));
        if (changed.isPresent()) {
            FileUtils.writeByteArrayToFile(changedClasses().resolve(file).toFile(), changed.get());
        }
        return changed.isPresent();
    }

    /** Empty for a side that runs in the user's own folder. */
    public Optional<Workspace> workspace() {
        return Optional.ofNullable(workspace);
    }

    Path workingFolder() {
        return workspace == null ? Path.of("").toAbsolutePath() : workspace.workingFolder();
    }

    /** A parameter or an option, with each path into the user's tree leading to this side's own file. */
    public String locate(String text) {
        return workspace == null ? text : workspace.locate(text);
    }

    /** The options for a JVM that runs benchmarks: those given, then the side's, and then ours that keep its files together. */
    public List<String> benchmarkOptions(List<String> given, Path crashFolder) {
        return Stream.concat(
                        Stream.concat(given.stream(), side.jvmArgs().stream())
                                .map(option -> option.startsWith("-D") ? locate(option) : option),
                        ForkLauncher.housekeeping(temporary(), crashFolder).stream())
                .toList();
    }

    /** The main class gets these arguments, and then the options that the side's build has for JMH. All output goes to the log. */
    public ProcessBuilder command(List<String> jvmOptions, Class<?> main, List<String> arguments, Path log) {
        List<String> allArguments = new ArrayList<>(arguments);
        // A parameter's path is located with each fork, so that both sides list the same value.
        List<String> settings = side.settings().arguments();
        IntStream.range(0, settings.size())
                .mapToObj(i -> i > 0 && settings.get(i - 1).equals("-p") ? settings.get(i) : locate(settings.get(i)))
                .forEach(allArguments::add);
        String classPath = String.join(
                File.pathSeparator, agent.toString(), changedClasses().toString(), side.classPath());
        ProcessBuilder builder = new Jvm(side.java(), jvmOptions, classPath)
                .running(main, allArguments)
                .directory(workingFolder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(Git.LOCAL_VARIABLES);
        if (side.files() != null && side.files().isCheckout()) {
            System.getenv().forEach((name, value) -> {
                if (!name.matches("HOME|PATH|JAVA_HOME|TMPDIR|(GIT|XDG|TENSORMARK)_.*")
                        && !locate(value).equals(value)) {
                    builder.environment().put(name, locate(value));
                }
            });
        }
        side.settings()
                .environment()
                .forEach((name, value) -> builder.environment().put(name, locate(value)));
        if (workspace != null) {
            builder.environment().put("PWD", workspace.workingFolder().toString());
        }
        return builder;
    }

    /** What a JVM wrote to its log, on one line and without stack traces. */
    public static String said(Path log) {
        try {
            return new String(Files.readAllBytes(log), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("\tat ") && !line.startsWith("WARNING"))
                    .collect(joining(" "));
        } catch (IOException e) {
            return "";
        }
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(folder.toFile());
    }
}
