package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tensormark.common.JsonFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;

/**
 * Builds the benchmarks of some modules of one Gradle build, and asks Gradle how it would run them.
 *
 * @param top the folder that Gradle is started in
 */
record GradleBuild(BuildTools tools, Path top, List<BenchmarkModule> modules) {
    private static final String SCRIPT = "describe.gradle";

    private static final Pattern ROOT_NAME = Pattern.compile("rootProject\\.name\\s*=\\s*['\"]([^'\"]+)");

    /**
     * What the script writes.
     *
     * @param modules by their folders. A folder that is no part of the build is left out.
     * @param tools the annotation processors and plugins of all projects
     * @param moving whether any library is a snapshot or a range
     */
    private record Answer(Map<String, Description> modules, List<String> tools, boolean moving) {}

    /** Of one module. It has {@code classes} and {@code processors} only if no plugin generates its harness. */
    private record Description(
            List<String> classPath, List<String> classes, List<String> processors, String java, Settings settings) {}

    /** The folder that Gradle is started in for a module, if the module is part of a Gradle build. */
    static Optional<Path> topOf(Path module, Path tree) {
        return Stream.of("settings.gradle", "build.gradle")
                .flatMap(name -> FileTrees.upward(module, tree)
                        .filter(folder ->
                                Files.exists(folder.resolve(name)) || Files.exists(folder.resolve(name + ".kts"))))
                .findFirst();
    }

    Built run(List<String> usersArguments) throws IOException {
        Answer answer = ask(Stream.concat(Stream.of("-q", "--no-daemon"), usersArguments.stream())
                .toList());
        List<Path> inputs = paths(Stream.concat(
                                answer.modules.values().stream().flatMap(said -> said.classPath.stream()),
                                answer.tools.stream())
                        .distinct()
                        .toList())
                .stream()
                .filter(input -> !input.startsWith(tools.tree()))
                .toList();
        refusePublishedCopies(inputs);
        Map<String, Built.Benchmarks> made = new TreeMap<>();
        for (BenchmarkModule module : modules) {
            Description said = answer.modules.get(folderOf(module));
            if (said != null) {

                Path java = Side.javaIn(Path.of(said.java));
                Path jdk = requireNonNull(requireNonNull(java.getParent()).getParent());
                made.put(
                        module.path(),
                        new Built.Benchmarks(
                                new HarnessGenerator(tools, module, jdk)
                                        .complete(paths(said.classPath), paths(said.classes), paths(said.processors)),
                                java,
                                said.settings));
            }
        }
        return new Built(made, answer.moving ? null : inputs);
    }

    private Answer ask(List<String> arguments) throws IOException {
        Path own = Files.createTempDirectory(requireNonNull(tools.tree().getParent()), "gradle");
        FileUtils.copyURLToFile(
                requireNonNull(GradleBuild.class.getResource(SCRIPT)),
                own.resolve(SCRIPT).toFile());
        Files.write(own.resolve("modules"), modules.stream().map(this::folderOf).toList());
        Files.write(
                own.resolve("sources"),
                modules.stream()
                        .flatMap(module -> module.sources().stream())
                        .map(source -> tools.tree().resolve(source.path()).toString())
                        .toList());
        tools.run(
                tools.tool(
                        "gradle",
                        top,
                        List.of(
                                "--init-script",
                                own.resolve(SCRIPT).toString(),
                                "-Dtensormark.folder=" + own,
                                "-Dorg.gradle.configuration-cache=false",
                                "-Dorg.gradle.unsafe.configuration-cache=false",
                                "-Dorg.gradle.unsafe.isolated-projects=false",
                                "-Dorg.gradle.configureondemand=false",
                                "--no-parallel"),
                        arguments,
                        List.of(":tensormarkDescribe")),
                () -> {
                    // The script names the tasks once the build is configured.
                    List<String> tasks = Files.exists(own.resolve("tasks"))
                            ? Files.readAllLines(own.resolve("tasks"))
                            : List.of("assemble");
                    return tools.tool(
                            "gradle",
                            top,
                            List.of(),
                            Stream.concat(arguments.stream(), tasks.stream()).toList(),
                            List.of());
                });
        if (!Files.exists(own.resolve("answer.json"))) {
            throw tools.failure("did not describe its benchmarks. Give --build with --jar or --cp.");
        }
        return JsonFiles.mapper().build().readValue(own.resolve("answer.json").toFile(), Answer.class);
    }

    private String folderOf(BenchmarkModule module) {
        return tools.tree().resolve(module.path()).toString();
    }

    /** With such a jar, both sides would measure whatever was published last. */
    private void refusePublishedCopies(List<Path> libraries) throws IOException {
        Set<String> own = new HashSet<>();
        for (String file : Listing.VISIBLE.in(tools.tree())) {
            if (file.matches("(.*/)?build\\.gradle(\\.kts)?")) {
                own.add(FilenameUtils.getName(FilenameUtils.getPathNoEndSeparator(file)));
            } else if (file.matches("(.*/)?settings\\.gradle(\\.kts)?")
                    && Files.isRegularFile(tools.tree().resolve(file))) {
                ROOT_NAME
                        .matcher(Files.readString(tools.tree().resolve(file), ISO_8859_1))
                        .results()
                        .forEach(name -> own.add(name.group(1)));
            }
        }
        Reactor maven = new Reactor(tools.tree(), List.of(top));
        for (Path jar : libraries) {
            String artifact =
                    String.valueOf(jar.resolveSibling("..").normalize().getFileName());
            if (jar.toString().contains(File.separator + ".m2" + File.separator)
                    && (own.contains(artifact) || maven.ownerOf(jar).isPresent())) {
                throw tools.failure(
                        "takes this repository's " + artifact
                                + " from the local Maven repository, and not from its own sources."
                                + " Include its build, as with --build-args='--include-build ..', or give --build with --jar or --cp.");
            }
        }
    }

    private static List<Path> paths(List<String> names) {
        return names.stream().map(Path::of).filter(Files::exists).toList();
    }
}
