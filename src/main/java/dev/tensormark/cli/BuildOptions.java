package dev.tensormark.cli;

import dev.tensormark.fork.Scratch;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.GitBuilds;
import dev.tensormark.project.Recipe;
import dev.tensormark.workload.BadInputException;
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
            names = "--module",
            paramLabel = "FOLDER",
            description = "The module to build, where several hold benchmarks.")
    @Nullable
    String module;

    @Option(names = "--rebuild", description = "Build even a commit that was built before.")
    boolean rebuild;

    void check() {
        if (module != null && (command != null || jar != null)) {
            throw new BadInputException(
                    "--module is for a build that the gate works out itself. Leave out --build and --jar, or --module.");
        }
    }

    GitBuilds builds(Scratch scratch, Selection cases, Terminal terminal) {
        return new GitBuilds(
                scratch, new Recipe(command, jar, module, cases.compiledPatterns(), rebuild), terminal::progress);
    }
}
