package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.agent.CaseLoader;
import dev.tensormark.common.Values;
import dev.tensormark.project.BenchmarkClasses;
import dev.tensormark.project.Side;
import dev.tensormark.project.SideFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** What differs between two sides, whatever their cases run. Owns their contents. */
final class BuildDiff implements AutoCloseable {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";

    /** Such as a JDBC driver, which the JDK looks for once. Only a compiler asks for annotation processors. */
    private static final Pattern JDK_SERVICE = Pattern.compile(
            "META-INF/services/(?!javax\\.annotation\\.processing)(java|javax|jdk|sun|org\\.xml|org\\.w3c)\\..*");

    /** What these do shows in the build, if anywhere. */
    private static final Pattern BUILD_FILE = Pattern.compile(
            "(.*/)?(pom\\.xml|[^/]*\\.(gradle|gradle\\.kts|sbt)|gradle\\.properties|(mvnw|gradlew)(\\.\\w+)?|\\.git\\w+|\\.tensormark\\.properties|(\\.github|\\.mvn|gradle)/.*)");

    private static final Pattern PROSE_OR_SOURCE = Pattern.compile(
            "(?i).*\\.(md|markdown|adoc|asciidoc|rst|java|kt|scala|groovy)|(.*/)?(readme|licen[cs]e|notice|changelog|changes|authors|contributing|copying)(\\.txt)?");

    final Contents base;
    final Contents next;
    private final List<BenchmarkClasses> benchmarkClasses;
    private final List<String> files;
    private final List<String> resources = new ArrayList<>();

    /** By their stable names: those whose class files differ in any byte. */
    private final Set<String> rebuilt = new TreeSet<>();

    private final Optional<String> ofTheBenchmarks;
    private final Optional<String> ofOtherCode;
    private final Optional<String> data;

    /** What differs for every case, if anything does. */
    final Optional<Part> forAll;

    BuildDiff(Side baseSide, Side newSide) throws IOException {
        files = baseSide.files() == null || newSide.files() == null
                ? List.of()
                : baseSide.files().changedIn(newSide.files());
        base = new Contents(baseSide);
        next = new Contents(newSide);
        boolean oneJar = baseSide.classPath().equals(newSide.classPath());
        benchmarkClasses = oneJar
                ? List.of()
                : List.of(
                        new BenchmarkClasses(base.index, baseSide.benchmarkSources()),
                        new BenchmarkClasses(next.index, newSide.benchmarkSources()));
        for (String file : oneJar
                ? List.<String>of()
                : Stream.concat(base.index.names().stream(), next.index.names().stream())
                        .distinct()
                        .toList()) {
            if (Contents.PAPERWORK.matcher(file).matches()
                    || base.index.checksums(file).equals(next.index.checksums(file))) {
                continue;
            }
            if (file.endsWith(Contents.CLASS)) {
                String type = FilenameUtils.removeExtension(Contents.withoutVersion(file));
                rebuilt.addAll(List.of(base.names.map(type), next.names.map(type)));
            } else {
                resources.add(file);
            }
        }
        ofTheBenchmarks = changedClass(type -> isBenchmark(type) && !BenchmarkClasses.isGenerated(type));
        ofOtherCode = changedClass(type -> !isBenchmark(type));
        data = files.stream()
                .filter(BUILD_FILE
                        .asMatchPredicate()
                        .or(PROSE_OR_SOURCE.asMatchPredicate())
                        .negate())
                .findFirst();
        forAll = forAll();
    }

    private Optional<Part> forAll() throws IOException {
        if (!base.side.hasTheJvmOf(next.side)) {
            return Optional.of(new Part(Part.Kind.JVM, ""));
        }
        if (!base.side.settings().equals(next.side.settings())) {
            return Optional.of(new Part(Part.Kind.SETTINGS, ""));
        }
        return (multiReleaseJars(base) == multiReleaseJars(next) ? Optional.<String>empty() : Optional.of(MANIFEST))
                .or(() -> resources.stream()
                        .filter(JDK_SERVICE.asMatchPredicate())
                        .findFirst())
                .or(() -> changedClass(CaseLoader.JMH.asMatchPredicate()).map(type -> "JMH"))
                .map(name -> new Part(Part.Kind.RUNTIME, name));
    }

    private static int multiReleaseJars(Contents side) throws IOException {
        return StringUtils.countMatches(
                Values.fold(new String(side.index.all(MANIFEST), UTF_8)), "multi-release: true");
    }

    private Optional<String> changedClass(Predicate<String> among) {
        return rebuilt.stream()
                .filter(among)
                .filter(type -> differs(new Part(Part.Kind.CLASS, type))
                        || differs(new Part(Part.Kind.DECLARATIONS, type))
                        || changedMethods(type).findAny().isPresent())
                .findFirst();
    }

    private Stream<ClassOutline.Method> changedMethods(String type) {
        return next.outline(type).methods().values().stream().filter(method -> differs(method.part()));
    }

    boolean differs(Part part) {
        return base.digest(part) != next.digest(part);
    }

    /** Whether the sides hold the same, so that no trace could find a difference. */
    boolean isEmpty() {
        return files.isEmpty() && resources.isEmpty() && ofTheBenchmarks.isEmpty() && ofOtherCode.isEmpty();
    }

    /** Whether the class is one of the benchmarks or their helpers, as against the code that they measure. */
    boolean isBenchmark(String type) {
        return benchmarkClasses.stream().anyMatch(side -> side.has(type));
    }

    /** A class of the benchmarks that differs. */
    Optional<String> editedBenchmark() {
        return ofTheBenchmarks.map(BuildDiff::label);
    }

    /** A file that differs and is neither a source, nor prose, nor for the build. */
    Optional<String> data() {
        return data;
    }

    /** A class, a resource or a data file that differs, outside the benchmarks. */
    Optional<String> otherCodeOrData() {
        return ofOtherCode
                .map(BuildDiff::label)
                .or(() -> resources.stream().findFirst())
                .or(this::data);
    }

    /** Whether anything differs but the files for the build. */
    boolean goesBeyondBuildFiles() {
        return otherCodeOrData().or(this::editedBenchmark).isPresent()
                || !files.stream().allMatch(BUILD_FILE.asMatchPredicate());
    }

    /** The methods that are new or changed, outside the benchmarks. For a checkout, those of its libraries are left out. */
    Stream<Part> changedMethods() {
        SideFiles own = next.side.files();
        List<String> sources = own == null || !own.isCheckout() ? null : own.jvmSources();
        return rebuilt.stream()
                .filter(type ->
                        !isBenchmark(type) && !CaseLoader.JMH.matcher(type).matches())
                .filter(type -> sources == null || sources.stream().anyMatch(source -> canBeOf(type, source)))
                .flatMap(this::changedMethods)
                .filter(ClassOutline.Method::written)
                .map(ClassOutline.Method::part);
    }

    /** Java's folders follow its packages. Kotlin's need not, but its files are named after their classes. */
    private static boolean canBeOf(String type, String source) {
        return ("/" + FilenameUtils.getPath(source)).endsWith("/" + FilenameUtils.getPath(type))
                || FilenameUtils.getBaseName(source)
                        .equals(Strings.CS.removeEnd(
                                StringUtils.substringBefore(FilenameUtils.getName(type), '$'), "Kt"));
    }

    static String label(String type) {
        return new Part(Part.Kind.CLASS, type).label();
    }

    @Override
    public void close() {
        base.close();
        next.close();
    }
}
