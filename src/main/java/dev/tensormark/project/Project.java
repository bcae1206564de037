package dev.tensormark.project;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Builds the benchmarks of one checkout, with the user's command or with the project's own build tool. */
record Project(BuildTools tools, String workingFolder, Recipe recipe) {
    private static final String USUAL_JAR = "target/benchmarks.jar";

    Built buildByTheUsersCommand(String command) throws IOException {
        if (!Files.isDirectory(here())) {
            throw new BadInputException(
                    "This folder does not exist in " + tools.name() + ". Choose a ref that has it.");
        }
        tools.run(tools.shell(command, here()));
        return new Built(Map.of("", Built.Benchmarks.on(named(here()))), null);
    }

    /** Starts Maven once for all of its modules, and Gradle once for each build that holds any. */
    Built build(List<BenchmarkModule> modules) throws IOException {
        if (modules.isEmpty()) {
            throw new BadInputException("The benchmarks that you ask for do not exist in " + tools.name()
                    + ". Choose a ref that has them.");
        }
        if (isNamed() && modules.size() > 1) {
            throw new BadInputException("--jar and --cp name what one module makes, and these have benchmarks: "
                    + StringUtils.join(modules, ", ") + ". Choose one with --module, or name its benchmarks.");
        }
        List<BenchmarkModule> ofMaven = new ArrayList<>();
        Map<Path, List<BenchmarkModule>> ofGradle = new TreeMap<>();
        for (BenchmarkModule module : modules) {
            Path folder = tools.tree().resolve(module.path());
            Optional<Path> gradle = GradleBuild.topOf(folder, tools.tree());
            if (Files.exists(folder.resolve("pom.xml"))
                    && (Files.exists(here().resolve("pom.xml")) || !gradle.equals(Optional.of(here())))) {
                ofMaven.add(module);
            } else {
                gradle.ifPresent(top -> ofGradle.computeIfAbsent(top, unused -> new ArrayList<>())
                        .add(module));
            }
        }
        Built built = ofMaven.isEmpty() ? Built.NOTHING : withMaven(ofMaven);
        for (Map.Entry<Path, List<BenchmarkModule>> build : ofGradle.entrySet()) {
            built = built.and(new GradleBuild(tools, build.getKey(), build.getValue()).run(recipe.arguments()));
        }
        if (built.modules().isEmpty()) {
            throw new BadInputException("There is no Maven or Gradle project with benchmarks in this folder of "
                    + tools.name() + ". Give --build with --jar or --cp, or give --base-cp and --new-cp.");
        }
        for (BenchmarkModule module : modules) {
            if (!recipe.modules().isEmpty() && !built.modules().containsKey(module.path())) {
                throw new BadInputException("The module " + module + " is no part of a Maven or Gradle build in "
                        + tools.name() + ". Include it with --build-args, or leave it out of --module.");
            }
        }
        if (!isNamed()) {
            return built;
        }
        Built.Benchmarks only = built.modules().values().iterator().next();
        return new Built(
                Map.of(modules.get(0).path(), new Built.Benchmarks(named(here()), only.java(), only.settings())),
                built.inputs());
    }

    private Built withMaven(List<BenchmarkModule> modules) throws IOException {
        List<Path> inputs = new MavenBuild(tools, modules, recipe.arguments()).run();
        Map<String, Built.Benchmarks> made = new TreeMap<>();
        for (BenchmarkModule module : modules) {
            made.put(
                    module.path(), Built.Benchmarks.on(isNamed() ? List.of() : MavenOutput.classPathOf(module, tools)));
        }
        return new Built(made, inputs);
    }

    private Path here() {
        return tools.tree().resolve(workingFolder);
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
