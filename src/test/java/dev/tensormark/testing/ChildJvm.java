package dev.tensormark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.cli.Main;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.SystemUtils;

/** A JVM on the tests' class path, with a working folder and a temporary folder (so a JMH lock) of its own. */
public final class ChildJvm {
    /** Only ends a test that hangs. No test may pass or fail by coming near it. */
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private final Path folder;
    private Path workingFolder;
    private final Map<String, String> environment = new HashMap<>(libraryPath());
    private final List<String> options = new ArrayList<>();

    public ChildJvm(Path folder) {
        this.folder = folder;
        workingFolder = folder;
        environment.put("EVENTS", folder.resolve("events").toString());
    }

    public ChildJvm in(Path other) {
        workingFolder = other;
        return this;
    }

    public record Exit(int status, String out, String err) {}

    /** Skips the test without OpenVINO, unless the build demands it. */
    public static void needOpenVino() {
        try {
            OpenVinoInstall.find();
        } catch (UnavailableException e) {
            assumeTrue(Boolean.getBoolean("tensormark.test.requireOpenvino"), e.getMessage());
            throw e;
        }
    }

    public ChildJvm withEnvironment(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    public ChildJvm withOptions(String... jvmOptions) {
        options.addAll(List.of(jvmOptions));
        return this;
    }

    public Path temporaryFolder() {
        return folder.resolve("tmp");
    }

    public Exit tensormark(String... arguments) throws Exception {
        return finish(start(Main.class, arguments));
    }

    /** As a user's shell would be, so that the jar must start a second JVM to load OpenVINO. */
    public ChildJvm withoutLibraryPath() {
        environment.keySet().removeAll(libraryPath().keySet());
        return this;
    }

    public Process start(Class<?> main, String... arguments) throws IOException {
        return start(ClassArchive.OPTIONS, main, arguments);
    }

    Process start(List<String> classOptions, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(SystemUtils.JAVA_HOME, "bin", "java").toString());
        command.add("-Djava.io.tmpdir=" + Files.createDirectories(temporaryFolder()));
        // Short-lived JVMs finish sooner without the optimizing compiler.
        command.add("-XX:TieredStopAtLevel=1");
        if (!environment.getOrDefault("JAVA_TOOL_OPTIONS", "").contains("GC")) {
            command.add("-XX:+UseSerialGC");
        }
        command.addAll(options);
        command.addAll(classOptions);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(workingFolder.toFile())
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment().putAll(environment);
        return builder.start();
    }

    public Exit finish(Process process) throws Exception {
        if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError("Still running after " + LIMIT + ":\n" + read("stderr"));
        }
        return new Exit(process.exitValue(), read("stdout"), read("stderr"));
    }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to wait for %s", what)
                    .isPositive();
            Thread.sleep(20);
        }
    }

    /** An orphan stays listed until the system collects it, but it no longer has a command. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static Map<String, String> libraryPath() {
        try {
            return OpenVinoInstall.find().missingEnvironment();
        } catch (UnavailableException none) {
            return Map.of();
        }
    }

    private String read(String stream) throws IOException {
        return new String(Files.readAllBytes(folder.resolve(stream)), UTF_8);
    }
}
