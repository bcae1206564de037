package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A part of a Maven or Gradle project that has benchmarks in its sources.
 *
 * @param path from the top of the repository, and empty for that itself
 */
record BenchmarkModule(String path, List<BenchmarkSource> sources) {
    private static final List<String> BUILD_FILES = List.of("pom.xml", "build.gradle", "build.gradle.kts");

    private static final Pattern NAMED_FOR_BENCHMARKS =
            Pattern.compile("(?i)(.*[/_.-])?(\\w*bench(marks?)?|jmh|perf(ormance)?)[/_.-].*");

    static List<BenchmarkModule> allIn(Path top) throws IOException {
        return BenchmarkSource.allIn(top).stream()
                .collect(Collectors.groupingBy(
                        source -> FileTrees.relative(top, ownerOf(top.resolve(source.path()), top)),
                        TreeMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .map(module -> new BenchmarkModule(module.getKey(), module.getValue()))
                .toList();
    }

    /** Without those that only hold the abstract classes which other modules extend. */
    static List<BenchmarkModule> runnable(List<BenchmarkModule> all) {
        return all.stream()
                .filter(module -> !module.sources.stream()
                        .allMatch(base -> base.isAbstract()
                                && all.stream()
                                        .filter(other -> !other.equals(module))
                                        .flatMap(other -> other.sources.stream())
                                        .anyMatch(heir -> heir.mayExtend(base))))
                .toList();
    }

    /** The folders, such as {@code core/src/jmh/java}, that hold its benchmarks. */
    List<String> sourceRoots() {
        return sources.stream().map(BenchmarkSource::root).distinct().toList();
    }

    /** The classes of a checkout's files, as {@code a/b/C}, from source folders that are not for a product's own code. */
    static Set<String> helperClasses(List<BenchmarkModule> modules, Set<String> files) {
        List<String> roots = modules.stream()
                .flatMap(module -> module.sourceRoots().stream())
                .filter(root -> root.matches("(.*/)?src/test/\\w+")
                        || NAMED_FOR_BENCHMARKS.matcher(root + "/").matches())
                .toList();
        return files.stream()
                .filter(BenchmarkSource.FILE.asMatchPredicate())
                .flatMap(file -> roots.stream()
                        .filter(root -> file.startsWith(root + "/"))
                        .map(root -> FilenameUtils.removeExtension(file.substring(root.length() + 1))))
                .flatMap(type -> Stream.of(type, type + "Kt"))
                .collect(Collectors.toSet());
    }

    /** Whether Maven or Gradle writes its output into this folder. */
    static boolean isBuildOutput(Path folder) {
        return (folder.endsWith("target") || folder.endsWith("build"))
                && BUILD_FILES.stream().map(folder::resolveSibling).anyMatch(Files::exists);
    }

    /** Those of its sources of which JMH's lists on this class path name no class. */
    List<BenchmarkSource> notListedOn(List<Path> classPath) throws IOException {
        Set<String> listed = new HashSet<>();
        for (Path entry : classPath) {
            ClassPaths.read(List.of(entry), ClassPaths.BENCHMARK_LIST)
                    .ifPresent(list -> listed.addAll(List.of(StringUtils.split(new String(list, UTF_8), " \n,="))));
        }
        return sources.stream().filter(source -> !source.isAmong(listed)).toList();
    }

    @Override
    public String toString() {
        return path.isEmpty() ? "the top folder" : path;
    }

    /** The folder as one module, with all the benchmarks under it. */
    static BenchmarkModule at(Path folder, List<BenchmarkModule> all, Path top) {
        return new BenchmarkModule(
                FileTrees.relative(top, folder),
                all.stream()
                        .filter(module -> top.resolve(module.path).startsWith(folder))
                        .flatMap(module -> module.sources.stream())
                        .toList());
    }

    /** A Gradle module need not have a build file of its own. */
    private static Path ownerOf(Path source, Path top) {
        return FileTrees.upward(requireNonNull(source.getParent()), top)
                .filter(folder -> BUILD_FILES.stream().map(folder::resolve).anyMatch(Files::exists)
                        || (source.startsWith(folder.resolve("src"))
                                && GradleBuild.topOf(folder, top).isPresent()))
                .findFirst()
                .orElse(top);
    }
}
