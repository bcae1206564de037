package dev.tensormark.project;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Packages a module and the projects of its checkout that it needs. Nothing is installed into the user's Maven repository. */
final class MavenBuild {
    private static final String CLASS_PATH_FILE = "target/tensormark.classpath";
    private static final String OWN_REACTOR = "tensormark-reactor.xml";
    /** Steps that no benchmark depends on. Airbase would skip the listing of the class path with its checks. */
    private static final List<String> SKIPPED = List.of(
            "-Dair.check.skip-all",
            "-Dair.check.skip-dependency=false",
            "-Danimal.sniffer.skip",
            "-Dcheckstyle.skip",
            "-Dcyclonedx.skip",
            "-Denforcer.skip",
            "-Djacoco.skip",
            "-Dlicense.skip",
            "-Dmaven.javadoc.skip",
            "-Dmaven.source.skip",
            "-Drat.skip",
            "-Dspotless.check.skip");

    private final BuildTools tools;
    private final List<String> usersArguments;
    private final BenchmarkModule module;
    private final Path folder;
    private final Reactor reactor;
    private final Pom pom;

    MavenBuild(BuildTools tools, BenchmarkModule module, List<String> usersArguments) {
        this.tools = tools;
        this.module = module;
        this.usersArguments = usersArguments;
        folder = tools.tree().resolve(module.path());
        reactor = new Reactor(tools.tree(), folder);
        pom = reactor.at(folder.resolve("pom.xml"))
                .orElseThrow(
                        () -> tools.failure("cannot start: the pom.xml of " + module + " is not well-formed XML."));
    }

    /** Runs the build, and returns the libraries that went into it, or null if one of them can change under its name. */
    @Nullable
    List<Path> run() throws IOException {
        Set<Pom> wanted = reactor.withModules(pom);
        runMaven(wanted);
        List<Pom> strays = strays(wanted);
        if (!strays.isEmpty()) {
            for (Pom library : strays) {
                tools.progress()
                        .accept("The benchmarks ask for another version of " + library.artifact()
                                + " than this repository's, which is used in its place.");
                for (Pom user : reactor.withNeeds(wanted)) {
                    if (user.equals(pom) || !user.dependenciesOn(library).isEmpty()) {
                        user.pin(library, reactor.resolve(library, library.version()));
                    }
                }
            }
            runMaven(wanted);
            if (!strays(wanted).isEmpty()) {
                throw tools.failure("takes " + strays(wanted).get(0).artifact()
                        + " from a Maven repository and not from its own sources. Give --build with --jar or --cp.");
            }
        }
        Set<Pom> built = reactor.withNeeds(wanted);
        List<Path> outside = outside(built);
        return reactor.restsOnMovingVersions(built)
                        || outside.stream().anyMatch(jar -> jar.toString().contains("SNAPSHOT"))
                ? null
                : outside;
    }

    /** After {@link #run}: a jar that holds the benchmarks with JMH, or else the module's jar with its test classes and libraries. */
    List<Path> classPath() throws IOException {
        Path target = folder.resolve("target");
        Path tests = target.resolve("test-classes");
        List<Path> jars = FileTrees.children(target).stream()
                .filter(file -> String.valueOf(file.getFileName())
                        .matches("(?!original-).*(?<!-sources|-javadoc|-tests)\\.jar"))
                // A classifier lengthens a name.
                .sorted(Comparator.comparingInt(file ->
                        file.endsWith("benchmarks.jar") ? 0 : file.toString().length()))
                .toList();
        Optional<byte[]> inTests = ClassPaths.read(List.of(tests), ClassPaths.BENCHMARK_LIST);
        for (Path jar : jars) {
            List<Path> entries = ClassPaths.entries(jar.toString());
            if (ClassPaths.isRunnable(entries)
                    && (jar.endsWith("benchmarks.jar")
                            || inTests.isEmpty()
                            || Arrays.equals(
                                    inTests.get(),
                                    ClassPaths.read(entries, ClassPaths.BENCHMARK_LIST)
                                            .orElseThrow()))) {
                return entries;
            }
        }
        Path classes = target.resolve("classes");
        List<Path> own = Stream.of(tests, classes).filter(Files::isDirectory).toList();
        if (own.isEmpty()) {
            throw tools.failure(
                    "left no classes in the target folder of " + module + ". Give --build with --jar or --cp.");
        }
        List<Path> entries = new ArrayList<>(own);
        Optional<String> someClass = FileTrees.stamps(classes).keySet().stream()
                .map(file -> FileTrees.relative(classes, file))
                .filter(name -> name.matches("[^-]+\\.class"))
                .findFirst();
        // A war has no jar, and runs from its classes.
        someClass
                .flatMap(name -> jars.stream()
                        .filter(jar -> ClassPaths.has(List.of(jar), name))
                        .findFirst())
                .ifPresent(jar -> entries.set(entries.size() - 1, jar));
        entries.addAll(listed(pom));
        return HarnessGenerator.complete(entries, own, tools.jdk(), tools);
    }

    private void runMaven(Set<Pom> wanted) throws IOException {
        Set<Pom> needed = reactor.withNeeds(wanted);
        Set<String> profiles = new LinkedHashSet<>();
        List<String> unshown = new ArrayList<>(SKIPPED);
        if (activateBenchmarkProfile(profiles)) {
            unshown.add("-Dexec.skip");
        }
        // A module that needs only the parents above it does not depend on the others being whole.
        List<Pom> line = List.copyOf(reactor.withParents(pom));
        boolean standsAlone = needed.size() == line.size()
                && IntStream.range(1, line.size())
                        .allMatch(i -> line.get(i)
                                .folder()
                                .equals(line.get(i - 1).folder().getParent()));
        List<Pom> tops = standsAlone
                ? List.of(pom)
                : needed.stream()
                        .map(project -> reactor.topOf(project, profiles))
                        .distinct()
                        .sorted(Comparator.comparingInt(top -> top.file().getNameCount()))
                        .toList();
        Path from = tops.get(0).folder();
        List<String> shown = new ArrayList<>(List.of("-B", "-q"));
        if (tops.size() > 1) {
            writeReactor(from, tops);
            shown.addAll(List.of("-f", OWN_REACTOR));
        }
        if (!profiles.isEmpty()) {
            shown.add("-P" + String.join(",", profiles));
        }
        shown.addAll(List.of(
                "-pl",
                wanted.stream()
                        .map(project -> StringUtils.defaultIfEmpty(FileTrees.relative(from, project.folder()), "."))
                        .collect(joining(",")),
                "-am"));
        // Tests that do not compile must not stop a build that has no use for them.
        boolean needsTests = module.sourceRoots().stream().anyMatch(root -> !root.matches("(.*/)?src/main/[^/]*"))
                || needed.stream()
                        .flatMap(project -> project.needs().stream())
                        .anyMatch(need -> Pom.text(need, "type").equals("test-jar")
                                || Pom.text(need, "classifier").equals("tests"));
        shown.addAll(List.of(needsTests ? "-DskipTests" : "-Dmaven.test.skip", "package"));
        shown.addAll(usersArguments);
        List<String> last = List.of(
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                "-Dmdep.outputFile=" + CLASS_PATH_FILE);
        tools.tool("mvn", from, unshown, shown, last);
    }

    /** For benchmarks whose sources or JMH only a profile brings in. Says whether that profile would also run them. */
    private boolean activateBenchmarkProfile(Set<String> profiles) {
        Set<Pom> line = reactor.withParents(pom);
        String always = line.stream()
                .map(project -> Pom.text(project.project(), "dependencies") + Pom.text(project.project(), "build"))
                .collect(joining());
        List<String> lacking = Stream.concat(
                        module.sourceRoots().stream()
                                .map(root -> StringUtils.substringBeforeLast(
                                        FileTrees.relative(folder, tools.tree().resolve(root)), "/"))
                                .filter(root -> !root.matches("src/(main|test)|")),
                        Stream.of("jmh-core"))
                .filter(word -> !always.contains(word))
                .toList();
        Predicate<Element> adds = profile -> lacking.stream().anyMatch(profile.getTextContent()::contains);
        return line.stream()
                .filter(project -> Reactor.activate(project, adds, profiles))
                .findFirst()
                .filter(project -> project.profiles().stream()
                        .filter(adds)
                        .anyMatch(profile -> profile.getTextContent().contains("org.openjdk.jmh.Main")))
                .isPresent();
    }

    private static void writeReactor(Path folder, List<Pom> tops) throws IOException {
        Files.writeString(
                folder.resolve(OWN_REACTOR),
                "<project><modelVersion>4.0.0</modelVersion><groupId>dev.tensormark</groupId><artifactId>reactor</artifactId><version>1</version><packaging>pom</packaging><modules>"
                        + tops.stream()
                                .map(top -> "<module>"
                                        + StringEscapeUtils.escapeXml10(FileTrees.relative(folder, top.file()))
                                        + "</module>")
                                .collect(joining())
                        + "</modules></project>");
    }

    /** The projects of the checkout that Maven took from a repository, since another version was asked for. */
    private List<Pom> strays(Set<Pom> wanted) throws IOException {
        return outside(wanted).stream()
                .flatMap(jar -> reactor.ownerOf(jar).stream())
                .filter(owner -> !wanted.contains(owner))
                .distinct()
                .toList();
    }

    private List<Path> outside(Set<Pom> poms) throws IOException {
        Set<Path> all = new LinkedHashSet<>();
        for (Pom project : poms) {
            all.addAll(listed(project));
        }
        return all.stream().filter(entry -> !entry.startsWith(tools.tree())).toList();
    }

    private static List<Path> listed(Pom project) throws IOException {
        Path file = project.folder().resolve(CLASS_PATH_FILE);
        return Files.exists(file) ? ClassPaths.entries(Files.readString(file).strip()) : List.of();
    }
}
