package dev.tensormark.project;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Class paths as lists of jars and folders. */
final class ClassPaths {
    static final String BENCHMARK_LIST = "META-INF/BenchmarkList";

    private ClassPaths() {}

    /** What a JVM would search, in its order: with each {@code *} spelt out, and each jar's {@code Class-Path} after it. */
    static List<Path> entries(String classPath) {
        Set<Path> entries = new LinkedHashSet<>();
        for (String entry : StringUtils.split(classPath, File.pathSeparator)) {
            File[] files = entry.endsWith("*")
                    ? new File(StringUtils.chop(entry) + ".")
                            .listFiles(file -> Values.fold(file.getName()).endsWith(".jar"))
                    : new File[] {UserPaths.parse(entry).toFile()};
            Stream.of(ArrayUtils.nullToEmpty(files, File[].class))
                    .sorted()
                    .forEach(file -> add(file.toPath(), entries));
        }
        return List.copyOf(entries);
    }

    static String join(List<Path> entries) {
        return StringUtils.join(entries, File.pathSeparator);
    }

    static Optional<byte[]> read(List<Path> entries, String name) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(
                        FileUtils.toURLs(entries.stream().map(Path::toFile).toArray(File[]::new)), null);
                InputStream in = loader.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        }
    }

    static boolean has(List<Path> entries, String name) {
        try {
            return read(entries, name).isPresent();
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** The one JMH jar that a path or a pattern such as {@code target/*-jmh.jar} names under a folder. */
    static Optional<Path> jarMatching(Path folder, String pattern) throws IOException {
        String glob = FilenameUtils.separatorsToUnix(pattern);
        int wild = StringUtils.indexOfAny(glob, "*?");
        if (wild < 0) {
            return Optional.of(folder.resolve(glob)).filter(Files::exists);
        }
        int slash = glob.lastIndexOf('/', wild) + 1;
        Path start = folder.resolve(glob.substring(0, slash)).toAbsolutePath();
        if (!Files.isDirectory(start)) {
            return Optional.empty();
        }
        // As in Ant and git, a leading ** stands for no folder too.
        PathMatcher matcher = start.getFileSystem()
                .getPathMatcher("glob:"
                        + glob.substring(slash)
                                .replaceAll("[\\[\\]{}]", "\\\\$0")
                                .replace("**/", "{,**/}"));
        try (Stream<Path> files = Files.walk(
                start,
                glob.contains("**") ? Integer.MAX_VALUE : StringUtils.countMatches(glob.substring(slash), '/') + 1)) {
            List<Path> jars = files.filter(file -> Files.isRegularFile(file)
                            && matcher.matches(start.relativize(file))
                            && isRunnable(entries(file.toString())))
                    .sorted()
                    .toList();
            if (jars.size() > 1) {
                throw new BadInputException(pattern + " matches several JMH jars: "
                        + jars.stream().map(start::relativize).toList() + ". Narrow it.");
            }
            return jars.stream().findFirst();
        }
    }

    static boolean isRunnable(List<Path> entries) {
        return has(entries, BENCHMARK_LIST) && has(entries, "org/openjdk/jmh/runner/Runner.class");
    }

    private static void add(Path given, Set<Path> entries) {
        Path entry = given.toAbsolutePath().normalize();
        if (!Files.exists(entry) || !entries.add(entry) || Files.isDirectory(entry)) {
            return;
        }
        try (JarFile jar = new JarFile(entry.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            for (String link : ArrayUtils.nullToEmpty(StringUtils.split(
                    manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH)))) {
                add(Path.of(entry.toUri().resolve(link)), entries);
            }
        } catch (IOException | IllegalArgumentException | FileSystemNotFoundException ignoredByAJvmToo) {
            // A class path from Maven can list a pom.
        }
    }
}
