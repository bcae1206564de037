package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.w3c.dom.Element;

/** The Maven projects of a checkout, and which of them a module needs, whether or not one build lists them all. */
final class Reactor {
    private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^}]+)}");
    private static final Pattern MOVING_VERSION = Pattern.compile(".*SNAPSHOT|LATEST|RELEASE|[\\[(].*,.*");
    private static final int DEEPEST_PROPERTY = 8;

    private final List<Pom> all;
    private final Map<List<String>, Pom> byName = new HashMap<>();
    private final Map<Pom, List<Pom>> needs = new HashMap<>();
    private final Map<Pom, Set<Pom>> tools = new HashMap<>();

    /** Those under a source folder are test data, unless one of these modules lies in them. */
    Reactor(Path tree, List<Path> modules) {
        all = Listing.VISIBLE.in(tree).stream()
                .filter(file -> file.matches("(.*/)?pom\\.xml"))
                .filter(file -> !file.matches("(.*/)?src/(it|test|main)/.*")
                        || modules.stream()
                                .anyMatch(module -> module.startsWith(
                                        requireNonNull(tree.resolve(file).getParent()))))
                .map(tree::resolve)
                .sorted(Comparator.comparingInt(Path::getNameCount))
                .flatMap(file -> Pom.read(file).stream())
                .toList();
        all.forEach(pom -> byName.putIfAbsent(List.of(groupOf(pom), artifactOf(pom)), pom));
        // What a project names itself counts before what any inherits.
        all.forEach(pom -> addTools(pom, Stream.of(pom)));
        all.stream().filter(pom -> !pom.isAggregator()).forEach(pom -> addTools(pom, withParents(pom).stream()));
    }

    Optional<Pom> at(Path file) {
        return all.stream().filter(pom -> pom.file().equals(file)).findFirst();
    }

    /** The project of this checkout that a jar in a Maven repository is some build of. */
    Optional<Pom> ownerOf(Path jar) {
        String folder = FilenameUtils.separatorsToUnix(
                jar.resolveSibling("..").normalize().toString());
        return all.stream()
                .filter(pom -> !pom.isAggregator()
                        && folder.endsWith("/" + groupOf(pom).replace('.', '/') + "/" + artifactOf(pom)))
                .findFirst();
    }

    /** The project and all that it lists as modules, at any depth. */
    Set<Pom> withModules(Pom top) {
        return closure(
                List.of(top), pom -> pom.modulesOf(pom.project()).stream().flatMap(file -> at(file).stream()));
    }

    /** These projects and all that they need, their tools included. */
    Set<Pom> withNeeds(Collection<Pom> wanted) {
        return closure(wanted, pom -> Stream.concat(needsOf(pom), toolsOf(pom).stream()));
    }

    private Stream<Pom> needsOf(Pom user) {
        return needs
                .computeIfAbsent(
                        user,
                        unused -> user.needs().stream()
                                .flatMap(need -> find(user, need).stream())
                                .toList())
                .stream();
    }

    /** The projects of this checkout that the plugins of a project use, by its own settings or by those that it inherits. */
    Set<Pom> toolsOf(Pom user) {
        return tools.getOrDefault(user, Set.of());
    }

    /** A parent may name a processor for all its modules. It is no tool of the modules that it needs itself, which would be a cycle. */
    private void addTools(Pom user, Stream<Pom> declaring) {
        ofThisVersion(user, declaring.flatMap(pom -> pom.tools().stream()))
                .distinct()
                .forEach(tool -> {
                    if (!withNeeds(List.of(tool)).contains(user)) {
                        tools.computeIfAbsent(user, unused -> new LinkedHashSet<>())
                                .add(tool);
                    }
                });
    }

    Stream<Pom> extensionsOf(Pom user) {
        return ofThisVersion(user, user.extensions().stream());
    }

    /** The projects of this checkout that a project uses as tools in a snapshot or a range that is not the checkout's version. */
    Stream<Pom> staleToolsOf(Pom user) {
        return withParents(user).stream()
                .flatMap(pom -> Stream.concat(
                        pom.tools().stream(),
                        pom.needs().stream().filter(need -> need.getTagName().equals("plugin"))))
                .filter(named -> !user.isAggregator()
                        && MOVING_VERSION
                                .matcher(resolve(user, Pom.text(named, "version")))
                                .matches())
                .filter(named -> ofThisVersion(user, Stream.of(named)).findAny().isEmpty())
                .flatMap(named -> find(user, named).stream());
    }

    /** A project may be built with an earlier release of its own tool. That release is then what it ships with. */
    private Stream<Pom> ofThisVersion(Pom user, Stream<Element> named) {
        return named.flatMap(element -> {
            String version = resolve(user, Pom.text(element, "version"));
            return find(user, element)
                    .filter(tool -> version.isEmpty()
                            || version.contains("${")
                            || version.equals(coordinatesOf(tool).version()))
                    .stream();
        });
    }

    Pom.Coordinates coordinatesOf(Pom pom) {
        return new Pom.Coordinates(groupOf(pom), artifactOf(pom), resolve(pom, pom.version()));
    }

    /** The project and its parents. */
    Set<Pom> withParents(Pom child) {
        return closure(
                List.of(child),
                pom -> pom.needs().stream()
                        .filter(need -> need.getTagName().equals("parent"))
                        .flatMap(need -> named(Pom.text(need, "groupId"), Pom.text(need, "artifactId")).stream()));
    }

    /** The outermost project that lists this one as a module, directly or not. The profiles that this takes are added. */
    Pom topOf(Pom module, Set<String> profiles) {
        Set<Pom> way = closure(
                List.of(module),
                inner -> all.stream()
                        .filter(outer -> outer.modulesOf(outer.project()).contains(inner.file()))
                        .findFirst()
                        .or(() -> all.stream()
                                .filter(outer -> activate(
                                        outer,
                                        profile -> outer.modulesOf(profile).contains(inner.file()),
                                        profiles))
                                .findFirst())
                        .stream());
        return List.copyOf(way).get(way.size() - 1);
    }

    /** Adds the first profile that passes the test, if one does, and those that naming it would switch off. */
    static boolean activate(Pom pom, Predicate<Element> wanted, Set<String> profiles) {
        Optional<Element> found = pom.profiles().stream().filter(wanted).findFirst();
        found.ifPresent(chosen -> pom.profiles().stream()
                .filter(profile -> profile.isSameNode(chosen)
                        || Pom.text(profile, "activation/activeByDefault").equals("true"))
                .forEach(profile -> profiles.add(StringUtils.defaultIfEmpty(Pom.text(profile, "id"), "default"))));
        return found.isPresent();
    }

    /** Whether one of them names a snapshot or a range of something outside the checkout. */
    boolean restsOnMovingVersions(Collection<Pom> poms) {
        return poms.stream()
                .anyMatch(pom -> Stream.concat(pom.needs().stream(), pom.tools().stream())
                        .anyMatch(need -> find(pom, need).isEmpty()
                                && MOVING_VERSION
                                        .matcher(resolve(pom, Pom.text(need, "version")))
                                        .matches()));
    }

    /** With the properties of the project and its parents put in. */
    private String resolve(Pom pom, String text) {
        String resolved = text;
        for (int depth = 0; depth < DEEPEST_PROPERTY && resolved.contains("${"); depth++) {
            resolved = PROPERTY.matcher(resolved)
                    .replaceAll(name -> Matcher.quoteReplacement(
                            switch (name.group(1)) {
                                case "project.groupId", "project.parent.groupId" -> pom.group();
                                case "project.version", "project.parent.version" -> pom.version();
                                default ->
                                    withParents(pom).stream()
                                            .map(owner -> Pom.text(owner.project(), "properties/" + name.group(1)))
                                            .filter(StringUtils::isNotEmpty)
                                            .findFirst()
                                            .orElse(name.group());
                            }));
        }
        return resolved;
    }

    private Optional<Pom> find(Pom user, Element need) {
        return Optional.ofNullable(byName.get(
                List.of(resolve(user, Pom.text(need, "groupId")), resolve(user, Pom.text(need, "artifactId")))));
    }

    private String artifactOf(Pom pom) {
        return resolve(pom, pom.artifact());
    }

    private String groupOf(Pom pom) {
        return resolve(pom, pom.group());
    }

    private Optional<Pom> named(String group, String artifact) {
        return all.stream()
                .filter(pom -> pom.artifact().equals(artifact) && pom.group().equals(group))
                .findFirst();
    }

    private static Set<Pom> closure(Collection<Pom> start, Function<Pom, Stream<Pom>> next) {
        Set<Pom> found = new LinkedHashSet<>(start);
        Deque<Pom> waiting = new ArrayDeque<>(found);
        while (!waiting.isEmpty()) {
            next.apply(waiting.poll()).filter(found::add).forEach(waiting::add);
        }
        return found;
    }
}
