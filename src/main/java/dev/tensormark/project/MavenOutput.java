package dev.tensormark.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a Maven build has left in a project's {@code target} folder. */
final class MavenOutput {
    static final String CLASS_PATH_FILE = "target/tensormark.classpath";

    private MavenOutput() {}

    /** A jar that holds the benchmarks with JMH, or else the module's jar with its test classes and libraries. */
    static List<Path> classPathOf(BenchmarkModule module, BuildTools tools) throws IOException {
        Path folder = tools.tree().resolve(module.path());
        Path target = folder.resolve("target");
        Path tests = target.resolve("test-classes");
        List<Path> jars = FileTrees.children(target).stream()
                .filter(file -> String.valueOf(file.getFileName())
                        .matches("(?!original-).*(?<!-sources|-javadoc|-tests)\\.jar"))
                // A classifier lengthens a name.
                .sorted(Comparator.comparingInt(file ->
                        file.endsWith("benchmarks.jar") ? 0 : file.toString().length()))
                .toList();
        Optional<byte[]> inTests = ClassPaths.read(List.of(tests), ClassPaths.BENCHMARK_LIST);
        for (Path jar : jars) {
            List<Path> entries = ClassPaths.entries(jar.toString());
            if (ClassPaths.isRunnable(entries)
                    && (jar.endsWith("benchmarks.jar")
                            || inTests.isEmpty()
                            || Arrays.equals(
                                    inTests.get(),
                                    ClassPaths.read(entries, ClassPaths.BENCHMARK_LIST)
                                            .orElseThrow()))) {
                return entries;
            }
        }
        Path classes = target.resolve("classes");
        List<Path> own = Stream.of(tests, classes).filter(Files::isDirectory).toList();
        if (own.isEmpty()) {
            throw tools.failure(
                    "left no classes in the target folder of " + module + ". Give --build with --jar or --cp.");
        }
        List<Path> entries = new ArrayList<>(own);
        Optional<String> someClass = FileTrees.stamps(classes).keySet().stream()
                .map(file -> FileTrees.relative(classes, file))
                .filter(name -> name.matches("[^-]+\\.class"))
                .findFirst();
        // A war has no jar, and runs from its classes.
        someClass
                .flatMap(name -> jars.stream()
                        .filter(jar -> ClassPaths.has(List.of(jar), name))
                        .findFirst())
                .ifPresent(jar -> entries.set(entries.size() - 1, jar));
        entries.addAll(librariesOf(folder));
        return new HarnessGenerator(tools, module, tools.jdk()).complete(entries, own, List.of());
    }

    /** In every scope. */
    static List<Path> librariesOf(Path project) throws IOException {
        Path file = project.resolve(CLASS_PATH_FILE);
        return Files.exists(file) ? ClassPaths.entries(Files.readString(file).strip()) : List.of();
    }
}
