package dev.tensormark.common;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/** A JVM to be started. Every {@code java} command of ours is made here; JMH makes those of its own forks. */
public record Jvm(Path java, List<String> options, String classPath) {
    /** The variables from which a JVM takes further options. */
    public static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    public Jvm {
        options = List.copyOf(options);
    }

    /** This JVM's {@code java} and class path, with no options. */
    public static Jvm plain() {
        return new Jvm(Path.of(SystemUtils.JAVA_HOME, "bin", "java"), List.of(), SystemUtils.JAVA_CLASS_PATH);
    }

    /** This JVM's {@code java}, class path and options. */
    public static Jvm likeThisOne() {
        return plain().with(ManagementFactory.getRuntimeMXBean().getInputArguments());
    }

    public Jvm with(List<String> moreOptions) {
        return new Jvm(
                java, Stream.concat(options.stream(), moreOptions.stream()).toList(), classPath);
    }

    public ProcessBuilder running(Class<?> main, List<String> arguments) {
        return new ProcessBuilder(
                command(Stream.concat(Stream.of("-cp", classPath, main.getName()), arguments.stream())));
    }

    /** The command that prints the value of every flag, and exits. */
    public List<String> printingFlags() {
        return command(Stream.of("-XX:+PrintFlagsFinal", "-version"));
    }

    private List<String> command(Stream<String> rest) {
        return Stream.concat(Stream.concat(Stream.of(java.toString()), options.stream()), rest)
                .toList();
    }
}
