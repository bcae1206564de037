package dev.tensormark.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packages modules and all of their checkout that they need. Nothing is installed into the user's Maven repository, or taken from there. */
final class MavenBuild {
    private final BuildTools tools;
    private final List<String> usersArguments;
    private final Reactor reactor;
    private final Map<BenchmarkModule, Pom> modules = new LinkedHashMap<>();

    /** The project files that were edited for the build, as they were before. */
    private final Map<Path, byte[]> originals = new HashMap<>();

    MavenBuild(BuildTools tools, List<BenchmarkModule> wanted, List<String> usersArguments) {
        this.tools = tools;
        this.usersArguments = usersArguments;
        reactor = new Reactor(
                tools.tree(),
                wanted.stream()
                        .map(module -> tools.tree().resolve(module.path()))
                        .toList());
        for (BenchmarkModule module : wanted) {
            modules.put(
                    module,
                    reactor.at(tools.tree().resolve(module.path()).resolve("pom.xml"))
                            .orElseThrow(() -> tools.failure(
                                    "cannot start: the pom.xml of " + module + " is not well-formed XML.")));
        }
    }

    /** Runs the build, and returns the libraries that went into it, or null if one of them can change under its name. */
    @Nullable
    List<Path> run() throws IOException {
        orderTools();
        runMaven();
        if (pinStrays()) {
            orderTools();
            runMaven();
            for (Pom module : modules.values()) {
                refuse(
                        strays(module).stream(),
                        "takes %s from a Maven repository and not from its own sources. Give --build with --jar or --cp.");
            }
        }
        restoreOriginals();
        List<Path> outside = outside(needed());
        return reactor.restsOnMovingVersions(needed())
                        || outside.stream().anyMatch(jar -> jar.toString().contains("SNAPSHOT"))
                ? null
                : outside;
    }

    /** If there is any such project, with its name in place of {@code %s}. */
    private void refuse(Stream<Pom> projects, String why) {
        projects.findFirst().ifPresent(project -> {
            throw tools.failure(why.replace("%s", project.artifact()));
        });
    }

    private Set<Pom> needed() {
        return reactor.withNeeds(modules.values().stream()
                .flatMap(module -> reactor.withModules(module).stream())
                .toList());
    }

    private void runMaven() throws IOException {
        MavenCommand command = new MavenCommand(tools, reactor, modules, usersArguments);
        tools.run(command.ours(), () -> {
            restoreOriginals();
            return command.projectsOwn();
        });
    }

    /** Maven does not know that a project needs its annotation processor built first, and would take one that was installed earlier. */
    private void orderTools() throws IOException {
        for (Pom project : needed()) {
            refuse(
                    reactor.extensionsOf(project),
                    "cannot start: Maven loads the extension %s before it builds anything, so both sides would get the one that was installed last."
                            + " Give a --build that installs it into a folder of the side's own, as with -Dmaven.repo.local=.m2.");
            refuse(
                    reactor.staleToolsOf(project),
                    "cannot start: it uses another snapshot of %s than this repository's, so both sides would get the one that was installed last."
                            + " Name the repository's version in the pom.xml, or a release.");
            Set<Pom> first = reactor.toolsOf(project);
            if (!first.isEmpty()) {
                edit(project)
                        .buildAfter(first.stream().map(reactor::coordinatesOf).toList());
            }
        }
    }

    /** Makes each module ask for the checkout's version of its libraries. Says whether any asked for another. */
    private boolean pinStrays() throws IOException {
        Set<Pom> pinned = new LinkedHashSet<>();
        for (Pom module : modules.values()) {
            for (Pom library : strays(module)) {
                pinned.add(library);
                for (Pom user : reactor.withNeeds(reactor.withModules(module))) {
                    if (user.equals(module) || !user.dependenciesOn(library).isEmpty()) {
                        edit(user).pin(library, reactor.coordinatesOf(library));
                    }
                }
            }
        }
        pinned.forEach(library -> tools.progress()
                .accept("The benchmarks ask for another version of " + library.artifact()
                        + " than this repository's, which is used in its place."));
        return !pinned.isEmpty();
    }

    private Pom edit(Pom project) throws IOException {
        originals.putIfAbsent(project.file(), Files.readAllBytes(project.file()));
        return project;
    }

    private void restoreOriginals() throws IOException {
        for (Map.Entry<Path, byte[]> original : originals.entrySet()) {
            Files.write(original.getKey(), original.getValue());
        }
    }

    /** The projects of the checkout that Maven took from a repository for a module, since another version was asked for. */
    private List<Pom> strays(Pom module) throws IOException {
        Set<Pom> own = reactor.withModules(module);
        return outside(own).stream()
                .flatMap(jar -> reactor.ownerOf(jar).stream())
                .filter(owner -> !own.contains(owner))
                .distinct()
                .toList();
    }

    private List<Path> outside(Set<Pom> poms) throws IOException {
        Set<Path> all = new LinkedHashSet<>();
        for (Pom project : poms) {
            all.addAll(MavenOutput.librariesOf(project.folder()));
        }
        return all.stream().filter(entry -> !entry.startsWith(tools.tree())).toList();
    }
}
