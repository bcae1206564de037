package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * A source file that declares benchmarks or inherits them, as far as its text shows.
 *
 * @param path from the top of the repository
 * @param prefix its package with a dot, or nothing
 * @param classes the simple names of all that it declares, nested ones too
 * @param supertypes the simple names of all that those extend
 */
record BenchmarkSource(
        String path,
        String prefix,
        Set<String> classes,
        Set<String> supertypes,
        Set<String> methods,
        boolean isAbstract) {
    static final Pattern FILE = Pattern.compile(".*\\.(java|kt|scala|groovy)");

    /** Templates, and the projects that a build plugin's tests run on. */
    private static final Pattern SAMPLE = Pattern.compile("(.*/)?src/([^/]+/resources|it/.+/src)/.*");

    private static final Pattern METHOD = Pattern.compile(
            "(?s)@(?:org\\.openjdk\\.jmh\\.annotations\\.|kotlinx\\.benchmark\\.)?Benchmark\\b.{0,2000}?\\b(?:public|fun|def|void|long|int|double|Object)\\s[^(]{0,300}?(\\w+)\\s*\\(");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package\\s+([\\w.]+)");
    private static final Pattern CLASS = Pattern.compile("\\bclass\\s+([A-Z]\\w*)");
    private static final Pattern SUPERTYPE = Pattern.compile("(?:extends|:)\\s+(?:\\w+\\.)*([A-Z]\\w*)");

    static List<BenchmarkSource> allIn(Path top) throws IOException {
        List<BenchmarkSource> found = new ArrayList<>();
        List<BenchmarkSource> others = new ArrayList<>();
        for (String path : Listing.VISIBLE.in(top)) {
            if (FILE.matcher(path).matches()
                    && !SAMPLE.matcher(path).matches()
                    && Files.isRegularFile(top.resolve(path))) {
                BenchmarkSource source = of(path, textOf(top.resolve(path)));
                (source.methods.isEmpty() ? others : found).add(source);
            }
        }
        // The list grows by each heir, which may have heirs of its own.
        for (int i = 0; i < found.size(); i++) {
            BenchmarkSource base = found.get(i);
            for (Iterator<BenchmarkSource> rest = others.iterator(); rest.hasNext(); ) {
                BenchmarkSource other = rest.next();
                if (other.mayExtend(base)
                        && (other.prefix.equals(base.prefix)
                                || textOf(top.resolve(other.path)).contains(" " + base.prefix))) {
                    rest.remove();
                    found.add(other);
                }
            }
        }
        return found.stream().map(source -> source.inheritingFrom(found)).toList();
    }

    /** Only ASCII matters here, and any bytes can be read so. */
    private static String textOf(Path file) throws IOException {
        return Files.readString(file, ISO_8859_1);
    }

    private static BenchmarkSource of(String path, String text) {
        return new BenchmarkSource(
                path,
                PACKAGE.matcher(text)
                        .results()
                        .findFirst()
                        .map(found -> found.group(1) + ".")
                        .orElse(""),
                namesIn(text, CLASS),
                namesIn(text, SUPERTYPE),
                Strings.CS.containsAny(text, "org.openjdk.jmh.annotations", "kotlinx.benchmark")
                        ? namesIn(text, METHOD)
                        : Set.of(),
                text.contains("abstract class " + FilenameUtils.getBaseName(path)));
    }

    private static Set<String> namesIn(String text, Pattern pattern) {
        return pattern.matcher(text)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    boolean mayExtend(BenchmarkSource base) {
        return supertypes.contains(FilenameUtils.getBaseName(base.path)) && !base.path.equals(path);
    }

    /** With the benchmarks of all its ancestors. */
    private BenchmarkSource inheritingFrom(List<BenchmarkSource> all) {
        List<BenchmarkSource> line = new ArrayList<>(List.of(this));
        for (int i = 0; i < line.size(); i++) {
            all.stream()
                    .filter(line.get(i)::mayExtend)
                    .filter(base -> !line.contains(base))
                    .forEach(line::add);
        }
        return new BenchmarkSource(
                path,
                prefix,
                classes,
                supertypes,
                line.stream().flatMap(one -> one.methods.stream()).collect(Collectors.toSet()),
                isAbstract);
    }

    /** Such as {@code core/src/jmh/java}. */
    String root() {
        String root = path.replaceFirst("^((?:.*/)?src/[^/]+/(?:java|kotlin|scala|groovy))/.*", "$1");
        return root.equals(path)
                ? StringUtils.substringBeforeLast(
                        path, "/" + prefix.replace('.', '/') + FilenameUtils.getBaseName(path))
                : root;
    }

    /** Whether the pattern could match one of its benchmarks. The text does not show which class has which method, or is nested. */
    boolean mayMatch(Pattern pattern) {
        String outer = prefix + FilenameUtils.getBaseName(path) + ".";
        return classes.stream()
                .flatMap(type -> Stream.of(prefix + type, outer + type))
                .anyMatch(type -> methods.stream()
                        .anyMatch(method -> pattern.matcher(type + "." + method).find()));
    }

    /** Whether one of its classes is among these, which JMH lists. It lists an abstract class's benchmarks under its heirs. */
    boolean isAmong(Set<String> listed) {
        return isAbstract
                || listed.stream()
                        .anyMatch(name -> name.startsWith(prefix)
                                && classes.contains(
                                        name.substring(prefix.length()).split("[.$]", 2)[0]));
    }
}
