package dev.tensormark.project;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A part of a Maven or Gradle project that has benchmarks in its sources.
 *
 * @param path from the project's folder, and empty for that itself
 * @param benchmarks their names as far as the sources show them
 */
record BenchmarkModule(String path, List<String> benchmarks, boolean inTests) {
    private static final List<String> BUILD_FILES = List.of("pom.xml", "build.gradle", "build.gradle.kts");
    private static final Pattern SOURCE = Pattern.compile(".*\\.(java|kt|scala|groovy)");
    private static final Pattern METHOD = Pattern.compile(
            "(?s)@(?:org\\.openjdk\\.jmh\\.annotations\\.)?Benchmark\\b.{0,2000}?\\b(?:public|fun|def)\\s[^(]{0,300}?(\\w+)\\s*\\(");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package\\s+([\\w.]+)");

    /**
     * The one that the recipe means, or nothing if the project shows none.
     *
     * @throws BadInputException if it could mean several
     */
    static Optional<BenchmarkModule> find(Path project, Set<String> files, Recipe recipe) throws IOException {
        List<BenchmarkModule> all = allIn(project, files);
        List<String> paths = all.stream().map(BenchmarkModule::toString).toList();
        String named = recipe.module() == null
                ? null
                : FilenameUtils.separatorsToUnix(recipe.module())
                        .replace(':', '/')
                        .replaceAll("^\\.?/|/$", "");
        List<BenchmarkModule> fitting = all.stream()
                .filter(one -> named == null
                        ? one.hasAnyOf(recipe.patterns())
                        : paths.contains(named) ? one.toString().equals(named) : one.path.endsWith("/" + named))
                .toList();
        if (named != null && fitting.isEmpty()) {
            throw new BadInputException(Values.unknown("module with benchmarks", named, paths));
        }
        // A pattern may name a nested or inheriting class, which the sources do not show.
        List<BenchmarkModule> left = fitting.isEmpty() ? all : fitting;
        if (left.size() > 1) {
            throw new BadInputException("These modules have such benchmarks: " + StringUtils.join(left, ", ")
                    + ". Choose one with --module, or name its benchmarks.");
        }
        return left.stream().findFirst();
    }

    @Override
    public String toString() {
        return path.isEmpty() ? "." : path;
    }

    private boolean hasAnyOf(List<Pattern> patterns) {
        return patterns.stream().anyMatch(pattern -> benchmarks.stream().anyMatch(pattern.asPredicate()));
    }

    private static List<BenchmarkModule> allIn(Path project, Set<String> files) throws IOException {
        Map<String, BenchmarkModule> modules = new TreeMap<>();
        for (Path file : files.stream()
                .filter(SOURCE.asMatchPredicate())
                .map(project::resolve)
                .filter(Files::isRegularFile)
                .toList()) {
            // Only ASCII matters here, and any bytes can be read so.
            String text = Files.readString(file, StandardCharsets.ISO_8859_1);
            String type = PACKAGE.matcher(text)
                            .results()
                            .findFirst()
                            .map(found -> found.group(1) + ".")
                            .orElse("")
                    + FilenameUtils.getBaseName(file.toString());
            List<String> names = text.contains("org.openjdk.jmh.annotations")
                    ? METHOD.matcher(text)
                            .results()
                            .map(method -> type + "." + method.group(1))
                            .toList()
                    : List.of();
            if (!names.isEmpty()) {
                Path owner = ownerOf(file, project);
                String path =
                        FilenameUtils.separatorsToUnix(project.relativize(owner).toString());
                modules.merge(
                        path,
                        new BenchmarkModule(
                                path,
                                names,
                                owner.relativize(file).toString().matches("(?i)(src.)?test.*")
                                        || file.toString().contains("jmh" + File.separator + "java")),
                        BenchmarkModule::and);
            }
        }
        return List.copyOf(modules.values());
    }

    /** A Gradle module need not have a build file of its own. */
    private static Path ownerOf(Path source, Path project) {
        return Stream.iterate(
                        source.getParent(), folder -> folder != null && folder.startsWith(project), Path::getParent)
                .filter(folder -> BUILD_FILES.stream().map(folder::resolve).anyMatch(Files::exists)
                        || source.startsWith(folder.resolve("src/jmh")))
                .findFirst()
                .orElse(project);
    }

    private BenchmarkModule and(BenchmarkModule more) {
        return new BenchmarkModule(
                path,
                Stream.concat(benchmarks.stream(), more.benchmarks.stream()).toList(),
                inTests || more.inTests);
    }
}
