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
            description = "How to build a commit, in place of what Maven or Gradle would be asked.")
    @Nullable
    String command;

    @Option(
            names = "--jar",
            paramLabel = "JAR",
            description =
                    "The jar that the build makes, or with ab --vary another jar than this one. It may hold * or **.")
    @Nullable
    String jar;

    @Option(
            names = "--cp",
            paramLabel = "PATH",
            description =
                    "The class path that the build makes, in place of --jar. A part @FILE stands for what it wrote there.")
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
            description = "The modules to build. By default, all that have benchmarks.")
    List<String> modules = new ArrayList<>();

    @Option(names = "--rebuild", description = "Build even a commit that was built before.")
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
