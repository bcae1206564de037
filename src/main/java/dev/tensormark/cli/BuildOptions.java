package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.GitBuilds;
import dev.tensormark.project.Recipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a commit is built. */
final class BuildOptions {
    @Option(
            names = "--build",
            paramLabel = "COMMAND",
            description =
                    "Your own command that builds a commit, run in the working folder. By default Maven or Gradle builds it.")
    @Nullable
    String command;

    @Option(
            names = "--jar",
            paramLabel = "JAR",
            description =
                    "The jar that the build makes, such as 'build/*-jmh.jar'. With --build it is target/benchmarks.jar by default. With --vary, the jar to measure.")
    @Nullable
    String jar;

    @Option(
            names = "--cp",
            paramLabel = "PATH",
            description =
                    "The class path that the build makes, in place of --jar, such as 'out:lib/*'. A part @FILE stands for what the build wrote there.")
    @Nullable
    String classPath;

    @Option(
            names = "--build-args",
            paramLabel = "ARGUMENTS",
            description = "Further arguments for Maven or Gradle, as in --build-args='-Pfast -o'.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = "--module",
            paramLabel = "FOLDER",
            split = ",",
            description = "The modules to build; a folder's last name is enough. By default, all that have benchmarks.")
    List<String> modules = new ArrayList<>();

    @Option(names = "--rebuild", description = "Build a commit again, though its build is in the cache.")
    boolean rebuild;

    @Option(
            names = "--share",
            paramLabel = "PATH",
            description =
                    "Link this file or folder of yours into both sides, in place of a copy. No benchmark may write to it.")
    List<Path> shared = new ArrayList<>();

    /** Whether any option is given that has no meaning without a build. */
    boolean needsABuild() {
        return command != null || classPath != null || !modules.isEmpty() || rebuild || !arguments.isEmpty();
    }

    void check() {
        if (jar != null && classPath != null) {
            throw new BadInputException("Give --jar or --cp, not both.");
        }
        if (command != null && !arguments.isEmpty()) {
            throw new BadInputException(
                    "--build-args is for a build that the gate works out itself. Put them into --build.");
        }
        if (!modules.isEmpty() && (command != null || jar != null)) {
            throw new BadInputException(
                    "--module is for a build that the gate works out itself. Leave out --build and --jar, or --module.");
        }
    }

    GitBuilds builds(Scratch scratch, Selection cases, Terminal terminal) {
        return new GitBuilds(
                scratch,
                new Recipe(command, SideOptions.words(arguments), jar, classPath, modules, cases, shared, rebuild),
                terminal::progress);
    }
}
