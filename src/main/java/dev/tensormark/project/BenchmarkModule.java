package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * A part of a Maven or Gradle project that has benchmarks in its sources.
 *
 * @param path from the top of the repository, and empty for that itself
 * @param benchmarks their names as far as the sources show them
 * @param sourceRoots the folders, such as {@code core/src/jmh/java}, that hold them
 */
record BenchmarkModule(String path, List<String> benchmarks, Set<String> sourceRoots) {
    private static final List<String> BUILD_FILES = List.of("pom.xml", "build.gradle", "build.gradle.kts");
    static final Pattern SOURCE = Pattern.compile(".*\\.(java|kt|scala|groovy)");
    /** Templates, and the projects that a build plugin's tests run on. */
    private static final Pattern SAMPLE = Pattern.compile("(.*/)?src/([^/]+/resources|it/.+/src)/.*");

    private static final Pattern METHOD = Pattern.compile(
            "(?s)@(?:org\\.openjdk\\.jmh\\.annotations\\.|kotlinx\\.benchmark\\.)?Benchmark\\b.{0,2000}?\\b(?:public|fun|def)\\s[^(]{0,300}?(\\w+)\\s*\\(");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package\\s+([\\w.]+)");

    private static final Pattern NAMED_FOR_BENCHMARKS =
            Pattern.compile("(?i)(.*[/_.-])?(\\w*bench(marks?)?|jmh|perf(ormance)?)[/_.-].*");

    static List<BenchmarkModule> allIn(Path top) throws IOException {
        Map<String, BenchmarkModule> modules = new TreeMap<>();
        for (String name : Listing.VISIBLE.in(top).stream()
                .filter(SOURCE.asMatchPredicate())
                .filter(SAMPLE.asMatchPredicate().negate())
                .toList()) {
            Path file = top.resolve(name);
            // Only ASCII matters here, and any bytes can be read so.
            String text = Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
            String type = PACKAGE.matcher(text)
                            .results()
                            .findFirst()
                            .map(found -> found.group(1) + ".")
                            .orElse("")
                    + FilenameUtils.getBaseName(name);
            List<String> names = Strings.CS.containsAny(text, "org.openjdk.jmh.annotations", "kotlinx.benchmark")
                    ? METHOD.matcher(text)
                            .results()
                            .map(method -> type + "." + method.group(1))
                            .toList()
                    : List.of();
            if (!names.isEmpty()) {
                String root = name.replaceFirst("^((?:.*/)?src/[^/]+/(?:java|kotlin|scala|groovy))/.*", "$1");
                root = root.equals(name) ? StringUtils.substringBeforeLast(name, "/" + type.replace('.', '/')) : root;
                String path = FileTrees.relative(top, ownerOf(file, top));
                modules.merge(path, new BenchmarkModule(path, names, Set.of(root)), BenchmarkModule::and);
            }
        }
        return List.copyOf(modules.values());
    }

    /** The classes of a checkout's files, as {@code a/b/C}, from source folders that are not for a product's own code. */
    static Set<String> helperClasses(List<BenchmarkModule> modules, Set<String> files) {
        List<String> roots = modules.stream()
                .flatMap(module -> module.sourceRoots.stream())
                .filter(root -> root.matches("(.*/)?src/test/\\w+")
                        || NAMED_FOR_BENCHMARKS.matcher(root + "/").matches())
                .toList();
        return files.stream()
                .filter(SOURCE.asMatchPredicate())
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

    /** The classes of its benchmarks that JMH's lists on this class path do not name. */
    List<String> classesNotListedOn(List<Path> classPath) throws IOException {
        Set<String> listed = new HashSet<>();
        for (Path entry : classPath) {
            ClassPaths.read(List.of(entry), ClassPaths.BENCHMARK_LIST)
                    .ifPresent(list -> listed.addAll(List.of(StringUtils.split(new String(list, UTF_8), " \n,"))));
        }
        return benchmarks.stream()
                .map(name -> StringUtils.substringBeforeLast(name, "."))
                .distinct()
                .filter(type -> !listed.contains(type))
                .toList();
    }

    @Override
    public String toString() {
        return path.isEmpty() ? "the top folder" : path;
    }

    /** The folder as one module, with all the benchmarks under it. */
    static BenchmarkModule at(Path folder, List<BenchmarkModule> all, Path top) {
        String path = FileTrees.relative(top, folder);
        return all.stream()
                .filter(module -> top.resolve(module.path).startsWith(folder))
                .reduce(new BenchmarkModule(path, List.of(), Set.of()), BenchmarkModule::and);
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

    private BenchmarkModule and(BenchmarkModule more) {
        return new BenchmarkModule(
                path,
                Stream.concat(benchmarks.stream(), more.benchmarks.stream()).toList(),
                Stream.concat(sourceRoots.stream(), more.sourceRoots.stream())
                        .collect(Collectors.toCollection(TreeSet::new)));
    }
}
