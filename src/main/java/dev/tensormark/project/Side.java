package dev.tensormark.project;

import dev.tensormark.result.Secrets;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/**
 * One side of a lockstep comparison.
 *
 * @param name how reports call it
 * @param classPath a JMH jar, or any class path with benchmarks and JMH
 * @param java the JVM's executable
 */
public record Side(String name, String classPath, Path java, List<String> jvmArgs) {
    public Side {
        jvmArgs = List.copyOf(jvmArgs);
    }

    /** The benchmarks of the running jar, on the running JVM. */
    public static Side ofThisJar() {
        return new Side("this jar", SystemUtils.JAVA_CLASS_PATH, javaIn(Path.of(SystemUtils.JAVA_HOME)), List.of());
    }

    public static Side ofClassPath(String classPath) {
        List<Path> entries = ClassPaths.entries(classPath);
        if (!ClassPaths.isRunnable(entries)) {
            throw new BadInputException("The class path " + StringUtils.abbreviate(classPath, 200)
                    + " lacks JMH or its list of benchmarks, " + ClassPaths.BENCHMARK_LIST
                    + ". Give the compiled benchmarks with all that they need, joined by '" + File.pathSeparator
                    + "'.");
        }
        return new Side(
                StringUtils.abbreviate(UserPaths.withoutHome(classPath), 100),
                ClassPaths.join(entries),
                ofThisJar().java,
                List.of());
    }

    /** A jar by its path, or by a pattern with {@code *}. */
    public static Side ofJarMatching(String pattern) throws IOException {
        return ofJar(
                !StringUtils.containsAny(pattern, "*?")
                        ? UserPaths.parse(pattern)
                        : ClassPaths.jarMatching(Path.of(""), pattern)
                                .orElseThrow(() -> new BadInputException("No JMH jar matches " + pattern + ".")));
    }

    public static Side ofJar(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new BadInputException(
                    jar
                            + " is not an existing file. Give the jar that a JMH project builds, usually target/benchmarks.jar.");
        }
        try (JarFile content = new JarFile(jar.toFile())) {
            if (content.getEntry(ClassPaths.BENCHMARK_LIST) == null
                    && !ClassPaths.isRunnable(ClassPaths.entries(jar.toString()))) {
                throw new BadInputException(jar
                        + " holds no JMH benchmarks. Give the jar that has JMH inside, usually target/benchmarks.jar.");
            }
        } catch (IOException e) {
            throw new BadInputException(jar + " is truncated or is not a jar. Build or copy it again.");
        }
        return new Side(
                UserPaths.withoutHome(jar.toString()), jar.toAbsolutePath().toString(), ofThisJar().java, List.of());
    }

    /** With its name unchanged, on the running JVM. */
    public Side onThisJvm() {
        return new Side(name, classPath, ofThisJar().java, jvmArgs);
    }

    public Side named(String otherName) {
        return new Side(otherName, classPath, java, jvmArgs);
    }

    /** This side on a JVM (its home folder or its executable; null for the one that it has) with further options. */
    public Side on(@Nullable Path jvm, List<String> options) {
        String where = (jvm == null ? "" : " on " + jvm)
                + (options.isEmpty() ? "" : " with " + String.join(" ", Secrets.inOptions(options)));
        return new Side(name + UserPaths.withoutHome(where), classPath, jvm == null ? java : javaIn(jvm), options);
    }

    static Path javaIn(Path jvm) {
        return Stream.of(jvm, jvm.resolve("bin/java"), jvm.resolve("bin/java.exe"))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new BadInputException(
                        jvm + " is not a JVM. Give a JDK's folder or the path of its java executable."));
    }

    /** A file on its class path. */
    public byte[] resource(String name) throws IOException {
        return ClassPaths.read(ClassPaths.entries(classPath), name)
                .orElseThrow(() -> new IOException(
                        "its benchmark list names " + name + ", which it lacks. Build it again from clean."));
    }
}
