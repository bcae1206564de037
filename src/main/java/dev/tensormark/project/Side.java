package dev.tensormark.project;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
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
 * @param files null to run in the user's own folder, for benchmarks that are known to write nothing there
 * @param benchmarkSources the classes of source folders that hold only benchmarks and their helpers, as {@code a/b/C}
 */
public record Side(
        String name,
        String classPath,
        Path java,
        List<String> jvmArgs,
        @Nullable SideFiles files,
        Settings settings,
        Set<String> benchmarkSources) {
    public Side {
        jvmArgs = List.copyOf(jvmArgs);
    }

    /** The benchmarks of the running jar, on the running JVM. */
    public static Side ofThisJar() {
        return new Side("this jar", SystemUtils.JAVA_CLASS_PATH, thisJava(), List.of(), null, Settings.NONE, Set.of());
    }

    private static Side builtElsewhere(String name, String classPath) {
        return new Side(name, classPath, thisJava(), List.of(), SideFiles.ofTheUser(), Settings.NONE, Set.of());
    }

    private static Path thisJava() {
        return javaIn(Path.of(SystemUtils.JAVA_HOME));
    }

    public static Side ofClassPath(String classPath) {
        List<Path> entries = ClassPaths.entries(classPath);
        if (!ClassPaths.isRunnable(entries)) {
            throw new BadInputException("The class path " + StringUtils.abbreviate(classPath, 200)
                    + " lacks JMH or its list of benchmarks, " + ClassPaths.BENCHMARK_LIST
                    + ". Give the compiled benchmarks with all that they need, joined by '" + File.pathSeparator
                    + "'.");
        }
        return builtElsewhere(StringUtils.abbreviate(UserPaths.withoutHome(classPath), 100), ClassPaths.join(entries));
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
        checkJar(jar);
        return builtElsewhere(
                UserPaths.withoutHome(jar.toString()), jar.toAbsolutePath().toString());
    }

    static void checkJar(Path jar) {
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
    }

    /**
     * For a side that was built elsewhere, with these of the user's files linked and not copied.
     *
     * @throws BadInputException if the others are too many or too large to copy
     */
    public Side sharing(List<Path> paths) throws IOException {
        if (files == null) {
            return this;
        }
        SideFiles sharing = files.sharing(paths);
        sharing.plan();
        return with(sharing);
    }

    /** Without the user's ignored and untracked files, which their working tree may have written. */
    public Side withOnlyItsOwnFiles() {
        return files == null ? this : with(files.with(List.of()));
    }

    /** The submodules and the files in Git LFS whose content it lacks. */
    public Set<String> absentFiles() {
        return files == null ? Set.of() : files.absent();
    }

    private Side with(SideFiles others) {
        return new Side(name, classPath, java, jvmArgs, others, settings, benchmarkSources);
    }

    /** With its name unchanged, on the running JVM. */
    public Side onThisJvm() {
        return new Side(name, classPath, thisJava(), jvmArgs, files, settings, benchmarkSources);
    }

    /** Whether the two differ at most in their code, files and build settings. */
    public boolean hasTheJvmOf(Side other) throws IOException {
        return Files.isSameFile(java, other.java) && jvmArgs.equals(other.jvmArgs);
    }

    /** This side with the files that only the other has. It is this side itself if there are none. */
    public Side borrowingFilesFrom(Side other) throws IOException {
        return files == null || other.files == null ? this : with(files.borrowingFrom(other.files));
    }

    /** This side's code under the other's benchmarks and their settings. Their classes are copied into the folder. */
    public Side underBenchmarksOf(Side other, Path folder) throws IOException {
        try (ClassIndex own = new ClassIndex(classPath);
                ClassIndex donor = new ClassIndex(other.classPath)) {
            new BenchmarkClasses(donor, other.benchmarkSources).copyTo(folder, own);
        }
        return new Side(
                name,
                folder + File.pathSeparator + classPath,
                java,
                jvmArgs,
                borrowingFilesFrom(other).files,
                other.settings,
                other.benchmarkSources);
    }

    /** This side on a JVM (its home folder or its executable; null for the one that it has) with further options. */
    public Side on(@Nullable Path jvm, List<String> options) {
        String where = (jvm == null ? "" : " on " + jvm)
                + (options.isEmpty() ? "" : " with " + String.join(" ", Secrets.inOptions(options)));
        return new Side(
                name + UserPaths.withoutHome(where),
                classPath,
                jvm == null ? java : javaIn(jvm),
                options,
                files,
                settings,
                benchmarkSources);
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
