package dev.tensormark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/** Packs {@link ForeignBenchmark} into a JMH jar that has none of our source in it or on its class path. */
public final class ForeignJar {
    private static final Path CLASSES = Path.of("target/test-classes");

    private ForeignJar() {}

    /** {@code methods} is a pattern for the benchmarks to list. */
    public static Path write(Path file, String act, String methods) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(SystemUtils.JAVA_CLASS_PATH.split(File.pathSeparator))
                                .filter(entry -> entry.matches(".*(jmh-core|jopt-simple|commons-math3)[^/]*\\.jar"))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(joining(" ")));
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest);
                Stream<Path> classes = Files.walk(CLASSES)) {
            for (Path one : classes.filter(path ->
                            path.getFileName().toString().matches("(Foreign|Annotated)Benchmark.*|CompilerHints"))
                    .toList()) {
                add(jar, CLASSES.relativize(one).toString().replace('\\', '/'), Files.readAllBytes(one));
            }
            String list = Files.readAllLines(CLASSES.resolve("META-INF/BenchmarkList")).stream()
                    .filter(line -> line.matches(".*(Foreign|Annotated)Benchmark_(" + methods + ")_jmhTest.*"))
                    .collect(joining("\n"));
            add(jar, "META-INF/BenchmarkList", list.getBytes(UTF_8));
            add(jar, "act.txt", act.getBytes(UTF_8));
        }
        return file;
    }

    private static void add(JarOutputStream jar, String name, byte[] content) throws IOException {
        jar.putNextEntry(new JarEntry(name));
        jar.write(content);
    }
}
