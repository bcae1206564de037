package dev.tensormark.project;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user said of how to build. With none of it, the project is searched for its benchmarks.
 *
 * @param command for the system's shell
 * @param jar a path or a pattern for what the build makes
 * @param module the folder that holds the benchmarks, or its last name
 * @param patterns those of the benchmarks that are wanted, which may settle the module
 * @param afresh whether to build even what was built before
 */
public record Recipe(
        @Nullable String command,
        @Nullable String jar,
        @Nullable String module,
        List<Pattern> patterns,
        boolean afresh) {}
