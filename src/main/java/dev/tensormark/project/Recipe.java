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
 * @param modules the folders whose benchmarks are wanted, or their last names; none for all
 * @param cases those that are wanted, which may narrow the modules and name files
 * @param shared the files and folders that the sides link to, in place of a copy
 * @param afresh whether to build even what was built before
 */
public record Recipe(
        @Nullable String command,
        List<String> arguments,
        @Nullable String jar,
        @Nullable String classPath,
        List<String> modules,
        Selection cases,
        List<Path> shared,
        boolean afresh) {}
