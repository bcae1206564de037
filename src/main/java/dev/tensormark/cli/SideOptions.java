package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.ShellWords;
import dev.tensormark.plan.Catalog;
import dev.tensormark.project.GitBuilds;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The ways to name the sides of {@code ab}, and each side's JVM. */
final class SideOptions {

    @Option(names = "--base", paramLabel = "JAR", description = "The JMH jar to compare against.")
    @Nullable
    Path baseJar;

    @Option(names = "--new", paramLabel = "JAR", description = "The JMH jar under test.")
    @Nullable
    Path newJar;

    @Option(names = "--base-cp", paramLabel = "PATH", description = "A class path in place of --base.")
    @Nullable
    String baseClassPath;

    @Option(names = "--new-cp", paramLabel = "PATH", description = "A class path in place of --new.")
    @Nullable
    String newClassPath;

    @Option(
            names = "--base-ref",
            paramLabel = "GIT_REF",
            description =
                    "Build this ref and the working tree, and compare them. --new or --new-cp replaces the second build.")
    @Nullable
    String baseRef;

    @Option(
            names = "--vary",
            paramLabel = "NAME=A,B",
            description =
                    "Compare value B of a parameter with value A, in the jar that --jar names or else in this one.")
    @Nullable
    String vary;

    @Mixin
    BuildOptions building;

    @Option(
            names = "--base-jvm",
            paramLabel = "JDK",
            description =
                    "The base side's JDK, 8 or later. By default the one that built it, or for a jar the gate's own.")
    @Nullable
    Path baseJvm;

    @Option(names = "--new-jvm", paramLabel = "JDK", description = "The same for the new side.")
    @Nullable
    Path newJvm;

    @Option(
            names = "--jvm-args",
            paramLabel = "OPTIONS",
            description = "JVM options for both sides' forks. Quotes hold spaces, as in -Dtitle=\"a b\".")
    List<String> jvmArgs = new ArrayList<>();

    @Option(names = "--base-jvm-args", paramLabel = "OPTIONS", description = "Options for the base side's forks.")
    List<String> baseJvmArgs = new ArrayList<>();

    @Option(names = "--new-jvm-args", paramLabel = "OPTIONS", description = "Options for the new side's forks.")
    List<String> newJvmArgs = new ArrayList<>();

    void check() {
        boolean given = baseJar != null || baseClassPath != null;
        long news = Stream.of(newJar, newClassPath).filter(Objects::nonNull).count();
        boolean oneWay = Stream.of(baseJar, baseClassPath, baseRef, vary)
                        .filter(Objects::nonNull)
                        .count()
                == 1;
        if (!oneWay || news > 1 || (given && news == 0) || (vary != null && news > 0)) {
            throw new BadInputException(
                    "Name the two sides in one of three ways: --base JAR --new JAR (or --base-cp and --new-cp), --base-ref GIT_REF, or --vary NAME=A,B.");
        }
        if ((building.needsABuild() && baseRef == null) || (building.jar != null && given)) {
            throw new BadInputException(
                    "--build goes with --base-ref, as do --build-args, --cp, --module and --rebuild; --jar goes with --base-ref or --vary.");
        }
        building.check();
        if (vary != null && building.jar == null && !Catalog.isPresent()) {
            throw new BadInputException("This jar has no benchmarks of its own. Name the JMH jar to vary with --jar.");
        }
    }

    /** The base and the new side. One that needs no build comes first, so that a fault in it costs no build. */
    List<Modules> both(GitBuilds builds) throws IOException {
        Modules next = buildsBoth() ? null : given(newJar, newClassPath);
        Modules base = baseRef == null ? given(baseJar, baseClassPath) : builds.ofRef(baseRef);
        if (next != null && base.sides().size() > 1) {
            throw new BadInputException("The new side is one jar or class path, and these modules have benchmarks: "
                    + String.join(", ", base.sides().keySet()) + ". Choose its module with --module.");
        }
        // A side that was not built here runs on this JVM, and a second JVM would pass for a change in the code.
        return List.of(
                (next == null ? base : base.map(Side::onThisJvm))
                        .map(side -> side.on(baseJvm, optionsWith(baseJvmArgs))),
                (next == null ? builds.ofWorkingTree() : next).map(side -> side.on(newJvm, optionsWith(newJvmArgs))));
    }

    private List<String> optionsWith(List<String> own) {
        return words(Stream.concat(jvmArgs.stream(), own.stream()).toList());
    }

    private boolean buildsBoth() {
        return baseRef != null && newJar == null && newClassPath == null;
    }

    private Modules given(@Nullable Path own, @Nullable String classPath) throws IOException {
        Side side;
        if (classPath != null) {
            side = Side.ofClassPath(classPath);
        } else if (own != null) {
            side = Side.ofJar(own);
        } else {
            side = building.jar == null ? Side.ofThisJar() : Side.ofJarMatching(building.jar);
        }
        return Modules.of(side.sharing(building.shared));
    }

    static List<String> words(List<String> given) {
        return given.stream().flatMap(text -> ShellWords.split(text).stream()).toList();
    }
}
