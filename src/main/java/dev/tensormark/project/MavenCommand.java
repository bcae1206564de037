package dev.tensormark.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.w3c.dom.Element;

/** The command line that packages some modules, with the projects of their checkout that they need and the profiles that this takes. */
final class MavenCommand {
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
    private final Reactor reactor;
    private final List<String> usersArguments;
    private final Set<Pom> wanted = new LinkedHashSet<>();
    private final Set<String> profiles = new LinkedHashSet<>();
    private final boolean needsTests;
    private boolean aProfileRunsBenchmarks;

    /** The outermost project above each one that is needed, with the topmost first. */
    private final Map<Pom, Pom> tops = new LinkedHashMap<>();

    MavenCommand(BuildTools tools, Reactor reactor, Map<BenchmarkModule, Pom> modules, List<String> usersArguments) {
        this.tools = tools;
        this.reactor = reactor;
        this.usersArguments = usersArguments;
        modules.forEach((module, pom) -> {
            wanted.addAll(reactor.withModules(pom));
            aProfileRunsBenchmarks |= activateBenchmarkProfile(module, pom);
        });
        Set<Pom> needed = reactor.withNeeds(wanted);
        Pom first = wanted.iterator().next();
        if (standsAlone(first, needed)) {
            tops.put(first, first);
        } else {
            needed.forEach(project -> tops.put(project, reactor.topOf(project, profiles)));
        }
        // Tests that do not compile must not stop a build that has no use for them.
        needsTests = modules.keySet().stream()
                        .flatMap(module -> module.sourceRoots().stream())
                        .anyMatch(root -> !root.matches("(.*/)?src/main/[^/]*"))
                || needed.stream()
                        .flatMap(project -> project.needs().stream())
                        .anyMatch(need -> Pom.text(need, "type").equals("test-jar")
                                || Pom.text(need, "classifier").equals("tests"));
    }

    /** Builds them all in one reactor, skips the checks, and lists each project's libraries. */
    BuildTools.Command ours() throws IOException {
        List<Pom> builds = tops.values().stream()
                .distinct()
                .sorted(Comparator.comparingInt(top -> top.file().getNameCount()))
                .toList();
        Path from = builds.get(0).folder();
        if (builds.size() > 1) {
            writeReactor(from, builds);
        }
        return tools.tool(
                "mvn",
                from,
                Stream.concat(SKIPPED.stream(), notRunning().stream()).toList(),
                arguments(
                        builds.size() > 1 ? List.of("-f", OWN_REACTOR) : List.of(),
                        from,
                        wanted.stream(),
                        needsTests ? "-DskipTests" : "-Dmaven.test.skip"),
                List.of(
                        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                        "-Dmdep.outputFile=" + MavenOutput.CLASS_PATH_FILE));
    }

    /** As the project's authors would package those modules that lie in one build with the first. */
    BuildTools.Command projectsOwn() {
        Pom top = requireNonNull(tops.get(wanted.iterator().next()));
        return tools.tool(
                "mvn",
                top.folder(),
                List.of(),
                arguments(
                        notRunning(),
                        top.folder(),
                        // Maven's -am does not bring in the tools.
                        Stream.concat(
                                        wanted.stream(),
                                        tops.keySet().stream().flatMap(project -> reactor.toolsOf(project).stream()))
                                .distinct()
                                .filter(project -> top.equals(tops.get(project))),
                        "-DskipTests"),
                List.of());
    }

    private List<String> notRunning() {
        return aProfileRunsBenchmarks ? List.of("-Dexec.skip") : List.of();
    }

    private List<String> arguments(List<String> options, Path from, Stream<Pom> projects, String withoutTests) {
        List<String> all = new ArrayList<>(List.of("-B", "-q"));
        all.addAll(options);
        if (!profiles.isEmpty()) {
            all.add("-P" + String.join(",", profiles));
        }
        all.addAll(List.of(
                "-pl",
                projects.map(project -> StringUtils.defaultIfEmpty(FileTrees.relative(from, project.folder()), "."))
                        .collect(joining(",")),
                "-am",
                withoutTests,
                "package"));
        all.addAll(usersArguments);
        return all;
    }

    /** A module that needs only the parents above it does not depend on the others being whole. */
    private boolean standsAlone(Pom module, Set<Pom> needed) {
        List<Pom> line = List.copyOf(reactor.withParents(module));
        return wanted.size() == 1
                && needed.size() == line.size()
                && IntStream.range(1, line.size())
                        .allMatch(i -> line.get(i)
                                .folder()
                                .equals(line.get(i - 1).folder().getParent()));
    }

    /** For benchmarks whose sources or JMH only a profile brings in. Says whether that profile would also run them. */
    private boolean activateBenchmarkProfile(BenchmarkModule module, Pom pom) {
        Set<Pom> line = reactor.withParents(pom);
        String always = line.stream()
                .map(project -> Pom.text(project.project(), "dependencies") + Pom.text(project.project(), "build"))
                .collect(joining());
        List<String> lacking = Stream.concat(
                        module.sourceRoots().stream()
                                .map(root -> StringUtils.substringBeforeLast(
                                        FileTrees.relative(
                                                pom.folder(), tools.tree().resolve(root)),
                                        "/"))
                                .filter(root -> !root.matches("src/(main|test)|")),
                        Stream.of("jmh-core", "jmh-generator"))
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
}
