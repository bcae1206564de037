package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Tells whether a case can have changed, by following its classes to all that they name. Any name counts, in code or in text,
 * so it errs toward "can". Owns the two class paths' open jars.
 */
public final class Reach implements AutoCloseable {
    /** Every build writes these anew, and a benchmark does not read them. */
    private static final Pattern PAPERWORK = Pattern.compile(
            "META-INF/(MANIFEST\\.MF|BenchmarkList|CompilerHints|INDEX\\.LIST|maven/.*|DEPENDENCIES|LICENSE.*|NOTICE.*|jpms\\.args)|(.*/)?module-info\\.class|.*/jmh_generated/.*\\.java");

    private static final Set<String> READS_RESOURCES = Set.of(
            "getResource",
            "getResources",
            "getResourceAsStream",
            "getSystemResource",
            "getSystemResources",
            "getSystemResourceAsStream",
            "resources",
            "getBundle",
            "java.class.path");
    private static final Set<String> LOADS_BY_NAME = Set.of("forName", "loadClass", "findClass");
    private static final Pattern NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}/.]+");
    private static final String SERVICES = "META-INF/services/";
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final String CLASS = ".class";
    private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/\\d+/(.+)\\.class");

    /** Such as a JDBC driver, which any case may meet without naming it. Only a compiler asks for annotation processors. */
    private static final String JDK_SERVICE =
            "(?!javax\\.annotation\\.processing)(java|javax|jdk|sun|org\\.xml|org\\.w3c)\\..*";

    private final ClassIndex base;
    private final ClassIndex next;
    private final ChangedFiles files;
    private final List<BenchmarkClasses> benchmarkClasses;
    private final boolean sameSettings;
    private boolean otherClassesDiffer;
    private final Map<List<Object>, Step> steps = new HashMap<>();

    private final List<String> changedResources = new ArrayList<>();
    private final Set<String> changedProjects = new HashSet<>();
    private final Set<String> foundByTheJdk = new TreeSet<>();
    private final Map<String, List<String>> forOtherJdks = new HashMap<>();

    /** One class: whether it differs, and what it leads to. */
    private record Step(
            boolean changed, Set<String> classes, Set<String> words, Set<String> texts, Set<String> benchmarks) {}

    public Reach(Side baseSide, Side newSide) throws IOException {
        files = new ChangedFiles(baseSide, newSide);
        sameSettings = baseSide.settings().equals(newSide.settings());
        base = new ClassIndex(baseSide.classPath());
        next = new ClassIndex(newSide.classPath());
        benchmarkClasses = List.of(
                new BenchmarkClasses(base, baseSide.benchmarkSources()),
                new BenchmarkClasses(next, newSide.benchmarkSources()));
        if (multiReleaseJars(base) != multiReleaseJars(next)) {
            changedResources.add(MANIFEST);
        }
        for (String name : Stream.concat(base.names().stream(), next.names().stream())
                .distinct()
                .sorted()
                .toList()) {
            boolean resource = (!name.endsWith(CLASS) || name.startsWith("META-INF/"))
                    && !PAPERWORK.matcher(name).matches();
            if (resource && !base.checksums(name).equals(next.checksums(name))) {
                changedResources.add(name);
            }
            if (name.endsWith(CLASS)
                    && !BenchmarkClasses.isGenerated(FilenameUtils.removeExtension(name))
                    && !base.checksums(name).equals(next.checksums(name))) {
                changedProjects.add(projectOf(name));
                otherClassesDiffer |= !isBenchmark(FilenameUtils.removeExtension(name));
            }
            Matcher versioned = VERSIONED.matcher(name);
            if (versioned.matches()) {
                forOtherJdks
                        .computeIfAbsent(versioned.group(1), type -> new ArrayList<>())
                        .add(name);
            }
            if (name.matches(SERVICES + JDK_SERVICE)) {
                foundByTheJdk.addAll(providersIn(name));
            }
        }
    }

    /**
     * The first reason found why it can have changed, or nothing if it cannot.
     *
     * @param harness the class that JMH generated for it
     * @param texts what else the case is given, such as its parameters' values
     */
    public Optional<String> change(String harness, Collection<String> texts) throws IOException {
        return sameSettings ? change(harness, texts, true) : Optional.of("the build's settings for JMH changed");
    }

    /** The same, if it lies outside the benchmark's own classes and settings. */
    public Optional<String> changeInOtherCode(String harness, Collection<String> texts) throws IOException {
        return change(harness, texts, false);
    }

    /** What differs in the benchmark's own classes or settings, if anything. */
    public Optional<String> edit(String harness) throws IOException {
        return !sameSettings
                ? Optional.of("the build's settings for JMH")
                : search(
                        Set.of(harness.replace('.', '/')),
                        this::isBenchmark,
                        (type, step) -> Optional.of(type.replace('/', '.'))
                                .filter(name -> step.changed && !BenchmarkClasses.isGenerated(type)));
    }

    private Optional<String> change(String harness, Collection<String> texts, boolean inBenchmarksToo)
            throws IOException {
        Optional<String> anywhere = changedResources.stream()
                .filter(name -> name.startsWith(SERVICES) || name.endsWith(CLASS) || name.equals(MANIFEST))
                .findFirst()
                .or(files::data)
                .or(() -> files.namedIn(texts));
        if (anywhere.isPresent()) {
            return anywhere.map(name -> name + " changed");
        }
        String root = harness.replace('.', '/');
        String ownPackages = projectOf(root.replaceFirst("/(jmh_)?generated/(?=[^/]*$)", "/"));
        Set<String> roots = new LinkedHashSet<>(List.of(root));
        roots.addAll(classesNamedIn(texts));
        roots.addAll(foundByTheJdk);
        return search(
                roots,
                type -> true,
                (type, step) -> step.changed && (inBenchmarksToo || !isBenchmark(type))
                        ? Optional.of(type.replace('/', '.') + " changed")
                        : doubt(type, step, ownPackages, inBenchmarksToo || otherClassesDiffer));
    }

    /** The first finding among the classes that the roots lead to. */
    private Optional<String> search(
            Set<String> roots, Predicate<String> followed, BiFunction<String, Step, Optional<String>> finding)
            throws IOException {
        // A benchmark method counts once any class that is reached mentions its name, as the harness does its own.
        Set<String> mentioned = new HashSet<>();
        Set<String> reached = new LinkedHashSet<>(roots);
        for (int known = -1; known != reached.size() + mentioned.size(); ) {
            known = reached.size() + mentioned.size();
            for (String type : List.copyOf(reached)) {
                Step step = step(type, mentioned);
                Optional<String> found = finding.apply(type, step);
                if (found.isPresent()) {
                    return found;
                }
                step.classes.stream().filter(followed).forEach(reached::add);
                mentioned.addAll(step.words);
            }
        }
        return Optional.empty();
    }

    private boolean isBenchmark(String type) {
        return benchmarkClasses.stream().anyMatch(side -> side.has(type));
    }

    private static int multiReleaseJars(ClassIndex side) throws IOException {
        return StringUtils.countMatches(Values.fold(new String(side.all(MANIFEST), UTF_8)), "multi-release: true");
    }

    /** The first two packages of a class, which those of one project usually share. */
    private static String projectOf(String type) {
        return Stream.of(type.split("/", -1))
                .limit(Math.min(2, StringUtils.countMatches(type, '/')))
                .map(part -> part + "/")
                .collect(joining());
    }

    private Optional<String> doubt(String type, Step step, String ownPackages, boolean classesMayDiffer) {
        if (ClassPaths.isOfJmh(type)) {
            return Optional.empty();
        }
        String name = type.replace('/', '.');
        Optional<String> file = files.namedIn(step.texts);
        if (file.isPresent()) {
            return Optional.of(name + " may read " + file.get() + ", which changed");
        }
        if (!changedResources.isEmpty() && !Collections.disjoint(step.words, READS_RESOURCES)) {
            return Optional.of(name + " reads resources, and " + changedResources.get(0) + " changed");
        }
        boolean loads = !Collections.disjoint(step.words, LOADS_BY_NAME)
                && step.words.stream().anyMatch(word -> word.matches("\\(.*String;.*\\)Ljava/lang/Class;"));
        return loads && classesMayDiffer && (type.startsWith(ownPackages) || changedProjects.contains(projectOf(type)))
                ? Optional.of(name + " loads classes by name")
                : Optional.empty();
    }

    /** The class without the benchmark methods that nothing has mentioned. */
    private Step step(String type, Set<String> mentioned) throws IOException {
        Set<String> leftOut = new HashSet<>(stepWithout(type, Set.of()).benchmarks);
        leftOut.removeIf(mentioned::contains);
        return stepWithout(type, leftOut);
    }

    private Step stepWithout(String type, Set<String> leftOut) throws IOException {
        List<Object> key = List.of(type, leftOut);
        if (!steps.containsKey(key)) {
            steps.put(key, compare(type, leftOut));
        }
        return requireNonNull(steps.get(key));
    }

    private Step compare(String type, Set<String> leftOut) throws IOException {
        try {
            List<ClassOutline> outlines = Stream.of(base.first(type + CLASS), next.first(type + CLASS))
                    .filter(file -> file.length > 0)
                    .map(file -> ClassOutline.of(file, leftOut))
                    .toList();
            boolean changed = outlines.size() < 2
                    || !outlines.get(0).digest().equals(outlines.get(1).digest());
            Step step = new Step(changed, new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
            for (ClassOutline outline : outlines) {
                step.words.addAll(outline.words());
                step.texts.addAll(outline.texts());
                step.benchmarks.addAll(outline.benchmarks());
            }
            for (String copy : forOtherJdks.getOrDefault(type, List.of())) {
                step.words.addAll(ClassOutline.of(next.first(copy), leftOut).words());
            }
            step.classes.addAll(classesNamedIn(step.words));
            step.classes.addAll(providersIn(SERVICES + type.replace('/', '.')));
            return step;
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
            return new Step(true, Set.of(), Set.of(), Set.of(), Set.of());
        }
    }

    private Set<String> providersIn(String serviceFile) throws IOException {
        return classesNamedIn(List.of(new String(next.all(serviceFile), UTF_8)));
    }

    /** In a signature, a class's name follows an L, and perhaps the letters of other types. */
    private Set<String> classesNamedIn(Collection<String> words) {
        return words.stream()
                .flatMap(word -> NAME.matcher(word).results())
                .map(found -> found.group().replace('.', '/'))
                .flatMap(name -> Stream.of(name, name.replaceFirst("^[BCDFIJSZ]*L", "")))
                .filter(name ->
                        base.names().contains(name + CLASS) || next.names().contains(name + CLASS))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public void close() {
        base.close();
        next.close();
    }
}
