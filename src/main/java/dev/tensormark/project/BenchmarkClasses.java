package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.agent.CaseLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.ClassReader;

/**
 * The classes on a class path that are its benchmarks, as against the code that they measure: those with JMH's annotations, what
 * JMH generated from them, their nested classes, and all that comes from a source folder of benchmarks.
 */
public final class BenchmarkClasses {
    private static final Pattern GENERATED = Pattern.compile(".*_jmh(Test|Type\\w*)");
    private static final String CLASS = ".class";
    private static final int UTF8_TAG = 1;
    /** JMH reads every file of these names on a class path, and not only the first. */
    private static final Set<String> LISTS = Set.of(ClassPaths.BENCHMARK_LIST, "META-INF/CompilerHints");

    private final ClassIndex index;
    private final Set<String> outermost;

    public BenchmarkClasses(ClassIndex index, Set<String> fromBenchmarkSources) throws IOException {
        this.index = index;
        outermost = new HashSet<>(fromBenchmarkSources);
        Deque<String> waiting = index.names().stream()
                .filter(name -> name.endsWith(CLASS))
                .map(FilenameUtils::removeExtension)
                .filter(BenchmarkClasses::isGenerated)
                .collect(Collectors.toCollection(ArrayDeque::new));
        Set<String> seen = new HashSet<>(waiting);
        while (!waiting.isEmpty()) {
            String type = waiting.poll();
            Set<String> words = wordsIn(index.first(type + CLASS));
            if (isGenerated(type)
                    || words.stream().anyMatch(word -> word.startsWith("Lorg/openjdk/jmh/annotations/"))) {
                outermost.add(outermostOf(type));
                words.stream()
                        .filter(word -> !CaseLoader.JMH.matcher(word).matches())
                        .filter(word -> index.names().contains(word + CLASS) && seen.add(word))
                        .forEach(waiting::add);
            }
        }
    }

    public static boolean isGenerated(String type) {
        return GENERATED.matcher(type).matches();
    }

    /** For a name such as {@code a/b/C$D}. */
    public boolean has(String type) {
        return outermost.contains(outermostOf(type));
    }

    /** With JMH's lists, and with the resources that the other class path lacks. */
    void copyTo(Path folder, ClassIndex other) throws IOException {
        for (String name : index.names()) {
            boolean wanted = name.endsWith(CLASS)
                    ? has(FilenameUtils.removeExtension(name))
                    : name.startsWith("META-INF/")
                            ? LISTS.contains(name)
                            : !other.names().contains(name);
            Path copy = folder.resolve(name).normalize();
            if (wanted && copy.startsWith(folder)) {
                FileUtils.writeByteArrayToFile(
                        copy.toFile(), LISTS.contains(name) ? index.all(name) : index.first(name));
            }
        }
    }

    /** Every name and text in a class file's constants. */
    private static Set<String> wordsIn(byte[] file) {
        ClassReader pool = ClassFiles.reader(file);
        return IntStream.range(1, pool.getItemCount())
                .map(pool::getItem)
                .filter(at -> at > 0 && file[at - 1] == UTF8_TAG)
                .mapToObj(at -> new String(file, at + 2, pool.readUnsignedShort(at), UTF_8))
                .collect(Collectors.toSet());
    }

    private static String outermostOf(String type) {
        return StringUtils.substringBefore(type, '$');
    }
}
