package dev.tensormark.project;

import dev.tensormark.plan.Selection;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user said of how to build. With none of it, the project is searched for its benchmarks.
 *
 * @param command for the system's shell
 * @param arguments further ones for Maven or Gradle
 * @param jar a path or a pattern for what the build makes
 * @param classPath in place of a jar; {@code @FILE} for one that the build writes into a file
 * @param module the folder that holds the benchmarks, or its last name
 * @param cases those that are wanted, which may settle the module and name files
 * @param shared the files and folders that the sides link to, in place of a copy
 * @param afresh whether to build even what was built before
 */
public record Recipe(
        @Nullable String command,
        List<String> arguments,
        @Nullable String jar,
        @Nullable String classPath,
        @Nullable String module,
        Selection cases,
        List<Path> shared,
        boolean afresh) {}
