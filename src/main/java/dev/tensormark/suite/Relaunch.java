package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Main;
import dev.tensormark.cli.Terminal;
import dev.tensormark.common.Jvm;
import dev.tensormark.common.ParentWatch;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Starts the jar again where this JVM cannot load the engines as it is, so that the user sets no library path by hand.
 * JMH's forks inherit the second JVM's environment and options.
 */
final class Relaunch {
    private static final String MARKER = "TENSORMARK_RELAUNCHED";
    private static final int FIRST_JDK_THAT_WARNS = 24;

    private Relaunch() {}

    /** The second JVM's exit status, or nothing if this JVM should do the work. */
    static OptionalInt ifNeeded(List<String> arguments, Terminal terminal) {
        if (System.getenv(MARKER) != null) {
            ParentWatch.start(() -> {});
            return OptionalInt.empty();
        }
        Map<String, String> environment = missingEnvironment();
        Jvm jvm = Jvm.likeThisOne();
        List<String> missingOptions = missingOptions(jvm.options());
        if (environment.isEmpty() && missingOptions.isEmpty()) {
            return OptionalInt.empty();
        }
        // Standard input stays a pipe from us, which is how the second JVM notices if we are killed.
        ProcessBuilder second = jvm.with(missingOptions)
                .running(Main.class, arguments)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        second.environment().putAll(environment);
        second.environment().put(MARKER, "true");
        // What these gave is among the options already, and an agent must not be loaded twice.
        second.environment().keySet().removeAll(Jvm.OPTION_VARIABLES);
        try {
            Process process = second.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
            return OptionalInt.of(process.onExit().join().exitValue());
        } catch (IOException e) {
            terminal.error("Cannot start a second JVM: " + e.getMessage());
            return OptionalInt.of(ExitStatus.FAILED);
        }
    }

    /** Closing the pipe asks for an orderly exit on every system, where {@code destroy} would kill on Windows. */
    private static void stop(Process process) {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            process.destroy();
        }
        process.onExit().join();
    }

    private static Map<String, String> missingEnvironment() {
        try {
            return OpenVinoInstall.find().missingEnvironment();
        } catch (UnavailableException reportedWithEachCase) {
            return Map.of();
        }
    }

    /** Newer JDKs warn about the native calls of the engines and about JMH's use of {@code Unsafe}. */
    private static List<String> missingOptions(List<String> options) {
        return Stream.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .filter(option -> Runtime.version().feature() >= FIRST_JDK_THAT_WARNS)
                .filter(option ->
                        options.stream().noneMatch(given -> given.startsWith(StringUtils.substringBefore(option, '='))))
                .toList();
    }
}
