package dev.tensormark.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * Runs JMH's annotation processor on compiled classes, where the build did not run it: javac does not see Kotlin's or Scala's
 * sources, and from JDK 23 it runs no processor that the build does not name.
 */
record HarnessGenerator(BuildTools tools, BenchmarkModule module, Path jdk) {
    private static final String GENERATOR = "org.openjdk.jmh.generators.BenchmarkProcessor";

    /**
     * The class path, with what JMH generates from the module's own folders of classes before it, unless nothing is lacking.
     *
     * @param processors where the processor is, if it is not on the class path
     */
    List<Path> complete(List<Path> classPath, List<Path> own, List<Path> processors) throws IOException {
        boolean hasAList = ClassPaths.has(own, ClassPaths.BENCHMARK_LIST);
        List<String> classes = hasAList ? unlistedClasses(own) : allClasses(own);
        if (classes.isEmpty()) {
            return classPath;
        }
        List<Path> all =
                Stream.of(classPath, own, processors).flatMap(List::stream).toList();
        if (!ClassPaths.has(all, GENERATOR.replace('.', '/') + ".class")) {
            if (ClassPaths.isRunnable(classPath)) {
                return classPath;
            }
            throw tools.failure(
                    "made no list of the benchmarks in " + module
                            + ". Add the dependency jmh-generator-annprocess, choose other modules with --module, or give --build with --jar or --cp.");
        }
        Path harness =
                Files.createDirectories(tools.tree().resolve(module.path()).resolve(".tensormark-harness"));
        Path list = Files.write(
                tools.tree().resolve(".tensormark-javac"),
                Stream.concat(
                                Stream.of(
                                        "-nowarn",
                                        "-processor",
                                        GENERATOR,
                                        "-d",
                                        harness.toString(),
                                        "-cp",
                                        ClassPaths.join(all)),
                                classes.stream())
                        .map(word -> '"' + word.replace("\\", "\\\\") + '"')
                        .toList());
        tools.run(new BuildTools.Command(
                "JMH's generator", List.of(jdk.resolve("bin").resolve("javac").toString(), "@" + list), tools.tree()));
        Files.delete(list);
        return Stream.concat(Stream.of(harness), classPath.stream()).toList();
    }

    private List<String> unlistedClasses(List<Path> own) throws IOException {
        List<String> found = new ArrayList<>();
        for (BenchmarkSource source : module.notListedOn(own)) {
            source.classes().stream()
                    .map(name -> source.prefix() + name)
                    .filter(type -> ClassPaths.has(own, type.replace('.', '/') + ".class"))
                    .forEach(found::add);
        }
        return found;
    }

    private static List<String> allClasses(List<Path> own) throws IOException {
        List<String> found = new ArrayList<>();
        for (Path classes : own) {
            FileTrees.stamps(classes).keySet().stream()
                    .map(file -> FileTrees.relative(classes, file))
                    .filter(file -> file.matches("[^$-]+\\.class"))
                    .forEach(file ->
                            found.add(FilenameUtils.removeExtension(file).replace('/', '.')));
        }
        return found;
    }
}
