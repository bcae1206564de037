package dev.tensormark.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** From JDK 23, javac runs no annotation processor that the build does not name. It can run JMH's on compiled classes. */
final class HarnessGenerator {
    private static final String GENERATOR = "org.openjdk.jmh.generators.BenchmarkProcessor";

    private HarnessGenerator() {}

    /** The class path, with what JMH generates from these folders of classes before it, unless they hold that already. */
    static List<Path> complete(List<Path> classPath, List<Path> own, Path jdk, BuildTools tools) throws IOException {
        if (own.isEmpty() || ClassPaths.has(own, ClassPaths.BENCHMARK_LIST)) {
            return classPath;
        }
        if (!ClassPaths.has(classPath, GENERATOR.replace('.', '/') + ".class")) {
            if (ClassPaths.isRunnable(classPath)) {
                return classPath;
            }
            throw tools.failure(
                    "made no list of benchmarks. Add the dependency jmh-generator-annprocess, or give --build with --jar or --cp.");
        }
        Path harness = Files.createDirectories(tools.tree().resolve(".tensormark-harness"));
        List<String> arguments = new ArrayList<>(List.of(
                "-nowarn",
                "-processor",
                GENERATOR,
                "-d",
                harness.toString(),
                "-cp",
                ClassPaths.join(Stream.concat(classPath.stream(), own.stream()).toList())));
        for (Path classes : own) {
            FileTrees.stamps(classes).keySet().stream()
                    .map(file -> FileTrees.relative(classes, file))
                    .filter(file -> file.matches("[^$-]+\\.class"))
                    .forEach(file ->
                            arguments.add(FilenameUtils.removeExtension(file).replace('/', '.')));
        }
        Path list = Files.write(
                tools.tree().resolve(".tensormark-javac"),
                arguments.stream()
                        .map(word -> '"' + word.replace("\\", "\\\\") + '"')
                        .toList());
        tools.run("JMH's generator", List.of(jdk.resolve("bin").resolve("javac").toString(), "@" + list), tools.tree());
        Files.delete(list);
        return Stream.concat(Stream.of(harness), classPath.stream()).toList();
    }
}
