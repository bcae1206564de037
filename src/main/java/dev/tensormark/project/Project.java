package dev.tensormark.project;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Builds the benchmarks of one checkout, with the user's command or with the project's own build tool. */
record Project(BuildTools tools, String workingFolder, Recipe recipe) {
    private static final String USUAL_JAR = "target/benchmarks.jar";

    /** The module is null for the user's own command. */
    Built build(@Nullable BenchmarkModule module) throws IOException {
        Path here = tools.tree().resolve(workingFolder);
        if (module == null) {
            if (!Files.isDirectory(here)) {
                throw new BadInputException(
                        "This folder does not exist in " + tools.name() + ". Choose a ref that has it.");
            }
            tools.shell(requireNonNull(recipe.command()), here);
            return new Built(named(here), null, Settings.NONE, null);
        }
        Path folder = tools.tree().resolve(module.path());
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(
                    "The module " + module + " does not exist in " + tools.name() + ". Choose a ref that has it.");
        }
        Optional<Path> gradle = GradleBuild.topOf(folder, tools.tree());
        if (Files.exists(folder.resolve("pom.xml"))
                && (Files.exists(here.resolve("pom.xml")) || !gradle.equals(Optional.of(here)))) {
            MavenBuild maven = new MavenBuild(tools, module, recipe.arguments());
            List<Path> inputs = maven.run();
            return new Built(isNamed() ? named(here) : maven.classPath(), null, Settings.NONE, inputs);
        }
        Built built = GradleBuild.run(
                tools,
                gradle.orElseThrow(() -> new BadInputException("There is no Maven or Gradle project in this folder of "
                        + tools.name() + ". Give --build with --jar or --cp, or give --base-cp and --new-cp.")),
                folder,
                recipe.arguments());
        return new Built(isNamed() ? named(here) : built.classPath(), built.java(), built.settings(), built.inputs());
    }

    private boolean isNamed() {
        return recipe.jar() != null || recipe.classPath() != null;
    }

    /** What the user said that the build makes. */
    private List<Path> named(Path here) throws IOException {
        String given = recipe.classPath();
        if (given == null) {
            return tools.jar(here, requireNonNullElse(recipe.jar(), USUAL_JAR));
        }
        List<String> parts = new ArrayList<>();
        for (String part : StringUtils.split(given, File.pathSeparator)) {
            if (part.startsWith("@") && !Files.exists(here.resolve(part.substring(1)))) {
                throw tools.failure("wrote no " + part.substring(1) + ". Check --cp.");
            }
            parts.addAll(
                    part.startsWith("@")
                            ? List.of(StringUtils.split(
                                    Files.readString(here.resolve(part.substring(1))), File.pathSeparator + "\r\n"))
                            : List.of(part));
        }
        List<Path> entries = ClassPaths.entries(parts.stream()
                .map(String::strip)
                .map(part -> new File(part).isAbsolute() || part.startsWith("~") ? part : here + File.separator + part)
                .collect(joining(File.pathSeparator)));
        if (!ClassPaths.isRunnable(entries)) {
            throw tools.failure("left " + given + " without JMH or its list of benchmarks, " + ClassPaths.BENCHMARK_LIST
                    + ". Give --cp the compiled benchmarks with all that they need.");
        }
        return entries;
    }
}
