package dev.tensormark.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Undoes {@code -Xbatch} in a running JVM. That option steadies a warm-up, but in a timed turn it would stop the benchmark for
 * each compilation, where plain JMH goes on. The flag cannot be changed, so a compiler directive overrides it.
 */
public final class BackgroundCompiler {
    /** The option that a JVM needs for this. */
    public static final String ACCESS = "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED";

    private static final String DIRECTIVE = "[{match: \"*.*\", BackgroundCompilation: true}]";

    private BackgroundCompiler() {}

    static void switchOn() throws IOException, ReflectiveOperationException {
        Path file = Files.createTempFile("directive", ".json");
        try {
            Files.write(file, DIRECTIVE.getBytes(US_ASCII));
            String answer = diagnosticCommand("Compiler.directives_add \"" + file + "\"");
            if (!answer.contains("1 compiler directives added")) {
                throw new IOException("The JVM refused the compiler directive: " + answer);
            }
        } finally {
            Files.delete(file);
        }
    }

    /** Not through the MBean server, whose start loads hundreds of classes and sets up java.util.logging for the benchmark. */
    private static String diagnosticCommand(String command) throws ReflectiveOperationException {
        Class<?> commands = Class.forName("com.sun.management.internal.DiagnosticCommandImpl");
        Method instance = commands.getDeclaredMethod("getDiagnosticCommandMBean");
        Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
        instance.setAccessible(true);
        execute.setAccessible(true);
        return (String) execute.invoke(instance.invoke(null), command);
    }
}
