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
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;

/** Builds a Gradle project's benchmarks, and asks Gradle how it would run them. */
final class GradleBuild {
    private static final String SCRIPT = "describe.gradle";

    private static final Pattern ROOT_NAME = Pattern.compile("rootProject\\.name\\s*=\\s*['\"]([^'\"]+)");

    private GradleBuild() {}

    /** What the script writes. */
    private record Description(
            List<String> classPath,
            List<String> classes,
            String java,
            Settings settings,
            List<String> inputs,
            boolean moving) {}

    /** The folder that Gradle is started in for a module, if the module is part of a Gradle build. */
    static Optional<Path> topOf(Path module, Path tree) {
        return Stream.of("settings.gradle", "build.gradle")
                .flatMap(name -> FileTrees.upward(module, tree)
                        .filter(folder ->
                                Files.exists(folder.resolve(name)) || Files.exists(folder.resolve(name + ".kts"))))
                .findFirst();
    }

    static Built run(BuildTools tools, Path top, Path module, List<String> usersArguments) throws IOException {
        Path own = Files.createTempDirectory(requireNonNull(tools.tree().getParent()), "gradle");
        Path answer = own.resolve("answer.json");
        FileUtils.copyURLToFile(
                requireNonNull(GradleBuild.class.getResource(SCRIPT)),
                own.resolve(SCRIPT).toFile());
        tools.tool(
                "gradle",
                top,
                List.of(
                        "--init-script",
                        own.resolve(SCRIPT).toString(),
                        "-Dtensormark.module=" + module,
                        "-Dtensormark.answer=" + answer,
                        "-Dorg.gradle.configuration-cache=false",
                        "-Dorg.gradle.unsafe.isolated-projects=false",
                        "-Dorg.gradle.configureondemand=false",
                        "--no-parallel"),
                Stream.concat(Stream.of("-q", "--no-daemon"), usersArguments.stream())
                        .toList(),
                List.of("tensormarkDescribe"));
        if (!Files.exists(answer)) {
            throw tools.failure("did not describe its benchmarks. Give --build with --jar or --cp.");
        }
        Description said = JsonFiles.mapper().build().readValue(answer.toFile(), Description.class);
        refusePublishedCopies(paths(said.inputs), tools, module);
        Path java = Side.javaIn(Path.of(said.java));
        List<Path> classPath = HarnessGenerator.complete(
                paths(said.classPath),
                paths(said.classes),
                requireNonNull(requireNonNull(java.getParent()).getParent()),
                tools);
        return new Built(
                classPath,
                java,
                said.settings,
                said.moving
                        ? null
                        : paths(said.inputs).stream()
                                .filter(input -> !input.startsWith(tools.tree()))
                                .toList());
    }

    /** With such a jar, both sides would measure whatever was published last. */
    private static void refusePublishedCopies(List<Path> libraries, BuildTools tools, Path module) throws IOException {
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
        Reactor maven = new Reactor(tools.tree(), module);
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
