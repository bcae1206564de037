package dev.tensormark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.build.GitBuilds;
import dev.tensormark.build.Side;
import dev.tensormark.fork.Scratch;
import dev.tensormark.plan.Catalog;
import dev.tensormark.workload.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The three ways to name the sides of {@code ab}, and each side's JVM. */
final class SideOptions {
    private static final Path USUAL_JAR = Path.of("target", "benchmarks.jar");

    @Option(names = "--base", paramLabel = "JAR", description = "The JMH jar to compare against.")
    @Nullable
    Path baseJar;

    @Option(names = "--new", paramLabel = "JAR", description = "The JMH jar under test.")
    @Nullable
    Path newJar;

    @Option(
            names = "--base-ref",
            paramLabel = "GIT_REF",
            description = "Build this ref, and compare the working tree (or --new) with it.")
    @Nullable
    String baseRef;

    @Option(names = "--vary", paramLabel = "NAME=A,B", description = "Compare value B of a parameter with value A.")
    @Nullable
    String vary;

    @Option(
            names = "--jar",
            paramLabel = "JAR",
            description =
                    "With --vary, another jar than this one. With --base-ref, the jar that the build makes; target/benchmarks.jar by default.")
    @Nullable
    Path jar;

    @Option(
            names = "--build",
            paramLabel = "COMMAND",
            description = "With --base-ref, how to build; mvn package by default.")
    @Nullable
    String build;

    @Option(names = "--base-jvm", paramLabel = "JDK", description = "The base side's JVM.")
    @Nullable
    Path baseJvm;

    @Option(names = "--new-jvm", paramLabel = "JDK", description = "The new side's JVM.")
    @Nullable
    Path newJvm;

    @Option(names = "--base-jvm-args", paramLabel = "OPTIONS", description = "Options for the base side's forks.")
    List<String> baseJvmArgs = new ArrayList<>();

    @Option(names = "--new-jvm-args", paramLabel = "OPTIONS", description = "Options for the new side's forks.")
    List<String> newJvmArgs = new ArrayList<>();

    void check() {
        boolean oneWay =
                Stream.of(baseJar, baseRef, vary).filter(Objects::nonNull).count() == 1;
        if (!oneWay || (baseJar != null && newJar == null) || (vary != null && newJar != null)) {
            throw new BadInputException(
                    "Name the two sides in one of three ways: --base JAR --new JAR, --base-ref GIT_REF, or --vary NAME=A,B.");
        }
        if ((build != null && baseRef == null) || (jar != null && baseJar != null)) {
            throw new BadInputException("--build goes with --base-ref, and --jar with --base-ref or --vary.");
        }
        if (vary != null && jar == null && !Catalog.isPresent()) {
            throw new BadInputException("This jar has no benchmarks of its own. Name the JMH jar to vary with --jar.");
        }
    }

    GitBuilds builds(Scratch scratch, Terminal terminal) {
        return new GitBuilds(scratch, build, requireNonNullElse(jar, USUAL_JAR), terminal::progress);
    }

    Side base(GitBuilds builds) throws IOException {
        return (baseRef == null ? ofJar(baseJar) : builds.ofRef(baseRef)).on(baseJvm, words(baseJvmArgs));
    }

    Side next(GitBuilds builds) throws IOException {
        return (baseRef == null || newJar != null ? ofJar(newJar) : builds.ofWorkingTree())
                .on(newJvm, words(newJvmArgs));
    }

    private Side ofJar(@Nullable Path own) {
        Path chosen = own == null ? jar : own;
        return chosen == null ? Side.ofThisJar() : Side.ofJar(chosen);
    }

    /** Splits at spaces outside quotes, as JMH's own {@code -jvmArgs} does. */
    private static List<String> words(List<String> given) {
        StringMatcherFactory match = StringMatcherFactory.INSTANCE;
        return given.stream()
                .flatMap(text ->
                        new StringTokenizer(text, match.splitMatcher(), match.quoteMatcher()).getTokenList().stream())
                .toList();
    }
}
