package dev.tensormark.project;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a build made.
 *
 * @param java the JVM that the build names for its benchmarks, if it names one
 * @param inputs the libraries that went into it; null if it may rest on something that changes under the same name
 */
record Built(
        List<Path> classPath,
        @Nullable Path java,
        Settings settings,
        @Nullable List<Path> inputs) {}
