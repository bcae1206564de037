package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.os.Program;
import dev.tensormark.result.Secrets;
import dev.tensormark.workload.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Builds the benchmarks of one checkout with the project's own build tool. */
final class Project {
    private static final String USUAL_JAR = "target/benchmarks.jar";
    private static final String CLASS_PATH_FILE = "target/tensormark.classpath";
    private static final String GENERATOR = "org.openjdk.jmh.generators.BenchmarkProcessor";

    /** Checks that a benchmark's class path does not depend on. Airbase would skip the listing of that path with them. */
    private static final List<String> SKIPPED = List.of(
            "-Dair.check.skip-all",
            "-Dair.check.skip-dependency=false",
            "-Dcheckstyle.skip",
            "-Djacoco.skip",
            "-Dlicense.skip",
            "-Drat.skip",
            "-Dspotless.check.skip");

    private static final int LOG_LINES = 15;
    private static final Duration LIMIT = Duration.ofHours(2);

    private final String name;
    private final Path folder;
    private final Path jdk;
    private final Consumer<String> progress;

    Project(String name, Path folder, Path jdk, Consumer<String> progress) {
        this.name = name;
        this.folder = folder;
        this.jdk = jdk;
        this.progress = progress;
    }

    /** Whether it must be found out where the benchmarks are. */
    static boolean needsAModule(Path folder, Recipe recipe) throws IOException {
        Path pom = folder.resolve("pom.xml");
        return recipe.command() == null
                && (!Files.exists(pom)
                        || (recipe.jar() == null && (recipe.module() != null || !makesTheUsualJar(pom))));
    }

    /** The class path of its benchmarks. */
    List<Path> build(Recipe recipe, @Nullable BenchmarkModule found) throws IOException {
        if (recipe.command() != null) {
            run(
                    recipe.command(),
                    SystemUtils.IS_OS_WINDOWS
                            ? List.of("cmd", "/c", recipe.command())
                            : List.of("sh", "-c", recipe.command()));
            return jar(folder, requireNonNullElse(recipe.jar(), USUAL_JAR));
        }
        boolean maven = Files.exists(folder.resolve("pom.xml"));
        if (!maven
                && Stream.of("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
                        .map(folder::resolve)
                        .noneMatch(Files::exists)) {
            throw new BadInputException("There is no Maven or Gradle project in this folder of " + name
                    + ". Give --build and --jar, or --base-cp and --new-cp.");
        }
        Optional<BenchmarkModule> module = Optional.ofNullable(found);
        if (found != null && !Files.isDirectory(folder.resolve(found.path()))) {
            throw new BadInputException(
                    "The module " + found + " does not exist in " + name + ". Choose a ref that has it.");
        }
        if (!maven) {
            Path part = folder.resolve(module.map(BenchmarkModule::path).orElse(""));
            runTool(
                    "gradle",
                    List.of(
                            "-q",
                            "--no-daemon",
                            "-p",
                            module.map(BenchmarkModule::toString).orElse("."),
                            "jmhJar"));
            return recipe.jar() == null ? jar(part, "build/libs/*.jar") : jar(folder, recipe.jar());
        }
        if (module.isEmpty()) {
            runTool("mvn", List.of("-B", "-q", "-DskipTests", "package"));
            return jar(folder, requireNonNullElse(recipe.jar(), USUAL_JAR));
        }
        return mavenModule(module.get());
    }

    /** As JMH's archetype does. That jar is what the project's authors run. */
    private static boolean makesTheUsualJar(Path pom) throws IOException {
        return Pattern.compile(
                        "(?s)(?=.*(shade|assembly)-plugin).*(<(finalName|uberjar\\.name)>benchmarks<|benchmarks\\.jar<)")
                .matcher(Files.readString(pom, StandardCharsets.ISO_8859_1))
                .lookingAt();
    }

    private List<Path> mavenModule(BenchmarkModule module) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-B", "-q"));
        arguments.addAll(module.path().isEmpty() ? List.of("-N") : List.of("-pl", module.path(), "-am"));
        arguments.addAll(SKIPPED);
        arguments.addAll(List.of(
                module.inTests() ? "-DskipTests" : "-Dmaven.test.skip",
                "test-compile",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                "-Dmdep.outputFile=" + CLASS_PATH_FILE));
        runTool("mvn", arguments);
        Path target = folder.resolve(module.path()).resolve("target");
        List<Path> own = Stream.of("test-classes", "classes")
                .map(target::resolve)
                .filter(Files::isDirectory)
                .toList();
        Path listed = folder.resolve(module.path()).resolve(CLASS_PATH_FILE);
        if (own.isEmpty() || !Files.exists(listed)) {
            throw new BadInputException(
                    "The build of " + name + " left no classes or no class path in the target folder of " + module
                            + ". Give --build and --jar, or --base-cp and --new-cp.");
        }
        List<Path> entries = new ArrayList<>(own);
        entries.addAll(ClassPaths.entries(Files.readString(listed).strip()));
        if (own.stream()
                .map(classes -> classes.resolve(ClassPaths.BENCHMARK_LIST))
                .noneMatch(Files::exists)) {
            entries.add(0, generateHarness(own, entries, target));
        }
        return entries;
    }

    /** From JDK 23, javac runs no annotation processor that the build does not name. It can run one on compiled classes. */
    private Path generateHarness(List<Path> own, List<Path> entries, Path target) throws IOException {
        if (!ClassPaths.has(entries, GENERATOR.replace('.', '/') + ".class")) {
            throw new BadInputException(
                    "The build of " + name
                            + " made no list of benchmarks. Add the dependency jmh-generator-annprocess, or give --build and --jar.");
        }
        Path harness = Files.createDirectories(target.resolve("tensormark-harness"));
        List<String> arguments = new ArrayList<>(
                List.of("-nowarn", "-processor", GENERATOR, "-d", harness.toString(), "-cp", ClassPaths.join(entries)));
        for (Path classes : own) {
            try (Stream<Path> files = Files.walk(classes)) {
                files.map(file -> classes.relativize(file).toString())
                        .filter(file -> file.matches("[^$-]+\\.class"))
                        .sorted()
                        .forEach(file -> arguments.add(
                                FilenameUtils.removeExtension(file).replace(File.separatorChar, '.')));
            }
        }
        Path list = Files.write(
                target.resolve("tensormark-javac"),
                arguments.stream()
                        .map(word -> '"' + word.replace("\\", "\\\\") + '"')
                        .toList());
        run("JMH's generator", List.of(jdk.resolve("bin").resolve("javac").toString(), "@" + list));
        return harness;
    }

    private List<Path> jar(Path under, String pattern) throws IOException {
        Path jar = ClassPaths.jarMatching(under, pattern)
                .orElseThrow(() -> new BadInputException("The build of " + name + " made no " + pattern
                        + ". Name the JMH jar that it makes with --jar."));
        return ClassPaths.entries(Side.ofJar(jar).classPath());
    }

    /** Through the project's wrapper, if it has one. */
    private void runTool(String tool, List<String> arguments) throws IOException {
        Path wrapper =
                folder.resolve(tool + "w" + (!SystemUtils.IS_OS_WINDOWS ? "" : tool.equals("mvn") ? ".cmd" : ".bat"));
        boolean wrapped = Files.isExecutable(wrapper);
        List<String> command = new ArrayList<>(SystemUtils.IS_OS_WINDOWS ? List.of("cmd", "/c") : List.of());
        command.add(wrapped ? wrapper.toString() : tool);
        command.addAll(arguments);
        run(
                Stream.concat(
                                Stream.of(wrapped ? "./" + wrapper.getFileName() : tool),
                                arguments.stream()
                                        .filter(word -> !SKIPPED.contains(word) && !word.contains("classpath")))
                        .collect(joining(" ")),
                command);
    }

    private void run(String shown, List<String> command) {
        progress.accept("Building " + name + " with: " + Secrets.inText(shown));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try {
            if (new Program(command, folder, LIMIT, Map.of("JAVA_HOME", jdk.toString())).succeeds(log, log)) {
                return;
            }
        } catch (IOException e) {
            throw new BadInputException(
                    command.get(0) + " cannot be started. Install it, or give another command with --build.");
        } catch (TimeoutException e) {
            throw new BadInputException("The build of " + name + " was still running after " + LIMIT.toHours()
                    + " hours and was killed. Build the jars yourself, and give them with --base and --new.");
        }
        List<String> lines = log.toString(UTF_8).lines().toList();
        lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())
                .forEach(line -> progress.accept(Secrets.inText(line.replaceAll("\\e\\[[0-9;]*m", ""))));
        throw new BadInputException("The build of " + name + " failed, as shown above, with JAVA_HOME=" + jdk
                + ". Fix it, or give another command with --build.");
    }
}
