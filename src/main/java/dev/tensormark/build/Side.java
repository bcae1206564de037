package dev.tensormark.build;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.result.Secrets;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One side of a lockstep comparison.
 *
 * @param name how reports call it
 * @param classPath a JMH jar, or any class path with benchmarks and JMH
 * @param java the JVM's executable
 */
@API(status = INTERNAL)
public record Side(String name, String classPath, Path java, List<String> jvmArgs) {
    public Side {
        jvmArgs = List.copyOf(jvmArgs);
    }

    /** The benchmarks of the running jar, on the running JVM. */
    public static Side ofThisJar() {
        return new Side("this jar", SystemUtils.JAVA_CLASS_PATH, javaIn(Path.of(SystemUtils.JAVA_HOME)), List.of());
    }

    public static Side ofJar(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new BadInputException(
                    jar
                            + " is not an existing file. Give the jar that a JMH project builds, usually target/benchmarks.jar.");
        }
        try (JarFile content = new JarFile(jar.toFile())) {
            if (content.getEntry("META-INF/BenchmarkList") == null) {
                throw new BadInputException(jar
                        + " holds no JMH benchmarks. Give the jar that has JMH inside, usually target/benchmarks.jar.");
            }
        } catch (IOException e) {
            throw new BadInputException(jar + " is truncated or is not a jar. Build or copy it again.");
        }
        return new Side(
                UserPaths.withoutHome(jar.toString()), jar.toAbsolutePath().toString(), ofThisJar().java, List.of());
    }

    public Side named(String otherName) {
        return new Side(otherName, classPath, java, jvmArgs);
    }

    /** This side on a JVM (its home folder or its executable; null for ours) with further options. */
    public Side on(@Nullable Path jvm, List<String> options) {
        String where = (jvm == null ? "" : " on " + jvm)
                + (options.isEmpty() ? "" : " with " + String.join(" ", Secrets.inOptions(options)));
        return new Side(name + UserPaths.withoutHome(where), classPath, jvm == null ? java : javaIn(jvm), options);
    }

    private static Path javaIn(Path jvm) {
        return Stream.of(jvm, jvm.resolve("bin/java"), jvm.resolve("bin/java.exe"))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new BadInputException(
                        jvm + " is not a JVM. Give a JDK's folder or the path of its java executable."));
    }

    /** A file on its class path. */
    public byte[] resource(String name) throws IOException {
        List<URL> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            Collection<File> files = entry.endsWith("*")
                    ? FileUtils.listFiles(new File(StringUtils.chop(entry) + "."), new String[] {"jar", "JAR"}, false)
                    : List.of(new File(entry).getAbsoluteFile());
            entries.addAll(List.of(FileUtils.toURLs(files.toArray(File[]::new))));
        }
        try (URLClassLoader loader = new URLClassLoader(entries.toArray(URL[]::new), null);
                InputStream in = loader.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException(
                        "its benchmark list names " + name + ", which it lacks. Build it again from clean.");
            }
            return in.readAllBytes();
        }
    }
}
