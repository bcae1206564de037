package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.Digests;
import dev.tensormark.project.ClassIndex;
import dev.tensormark.project.Side;
import dev.tensormark.select.ClassOutline.Call;
import dev.tensormark.select.ClassOutline.Method;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.SimpleRemapper;

/** What one side's build and files hold, part by part. Any thread may ask. Owns the class path's open jars. */
final class Contents implements AutoCloseable {
    static final String CLASS = ".class";

    /** Every build writes these anew, and they do not steer a benchmark. JMH's hints come from annotations, which are compared. */
    static final Pattern PAPERWORK = Pattern.compile(
            "META-INF/(MANIFEST\\.MF|BenchmarkList|CompilerHints|INDEX\\.LIST|maven/.*|DEPENDENCIES|LICENSE.*|NOTICE.*|jpms\\.args)|(.*/)?module-info\\.class|.*/jmh_generated/.*\\.java");

    static final Pattern VERSIONED = Pattern.compile("^META-INF/versions/\\d+/");

    /** The JDK's classes are the same on both sides. They are outlined for their supertypes and signatures alone. */
    private static final Map<String, ClassOutline> OF_THE_JDK = new ConcurrentHashMap<>();

    final Side side;
    final ClassIndex index;
    final StableNames names;
    private final Map<String, List<String>> otherVersions;
    private final Map<String, ClassOutline> outlines = new ConcurrentHashMap<>();
    private final Map<String, List<String>> ancestors = new ConcurrentHashMap<>();
    private final Map<Part, Long> digests = new ConcurrentHashMap<>();
    private final Map<String, Optional<Method>> methods = new ConcurrentHashMap<>();
    private final Map<Call, Optional<Method>> resolved = new ConcurrentHashMap<>();

    Contents(Side side) throws IOException {
        this.side = side;
        index = new ClassIndex(side.classPath());
        names = new StableNames(index);
        otherVersions = index.namesStartingWith("META-INF/versions/").stream()
                .collect(Collectors.groupingBy(Contents::withoutVersion));
    }

    static String withoutVersion(String file) {
        return VERSIONED.matcher(file).replaceFirst("");
    }

    /** By its compiled name. */
    boolean hasClass(String type) {
        return index.names().contains(type + CLASS) || otherVersions.containsKey(type + CLASS);
    }

    /** By its stable name. */
    ClassOutline outline(String type) {
        return outlines.computeIfAbsent(type, unused -> {
            String file = names.compiledName(type) + CLASS;
            List<byte[]> versions = versionsOf(file)
                    .map(name -> Uncheck.get(() -> index.first(name)))
                    .filter(content -> content.length > 0)
                    .toList();
            try {
                return versions.isEmpty() ? ClassOutline.ABSENT : ClassOutline.of(versions, names, 0);
            } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
                return new ClassOutline(List.of(), checksum(versionsOf(file)), 0, Map.of(), Map.of());
            }
        });
    }

    /** Of a class of this side or else of the JDK. */
    ClassOutline anyOutline(String type) {
        ClassOutline own = outline(type);
        return own.layout() != 0 ? own : OF_THE_JDK.computeIfAbsent(type, Contents::ofTheJdk);
    }

    private static ClassOutline ofTheJdk(String type) {
        URL file = ClassLoader.getPlatformClassLoader().getResource(type + CLASS);
        return file == null
                ? ClassOutline.ABSENT
                : ClassOutline.of(
                        List.of(Uncheck.get(() -> IOUtils.toByteArray(file))),
                        new SimpleRemapper(Opcodes.ASM9, Map.of()),
                        ClassReader.SKIP_CODE);
    }

    /** The class itself, then its superclasses, and then its interfaces: the order in which a JVM looks for a member. */
    List<String> ancestors(String type) {
        return ancestors.computeIfAbsent(type, unused -> {
            List<String> found = new ArrayList<>();
            Optional<String> superclass = Optional.of(type);
            while (superclass.isPresent() && !found.contains(superclass.get())) {
                found.add(superclass.get());
                superclass = anyOutline(superclass.get()).supertypes().stream().findFirst();
            }
            for (int i = 0; i < found.size(); i++) {
                anyOutline(found.get(i)).supertypes().stream()
                        .filter(other -> !found.contains(other))
                        .forEach(found::add);
            }
            return found;
        });
    }

    /** By the name of its {@link Part}. */
    Optional<Method> method(String name) {
        return methods.computeIfAbsent(
                name,
                unused -> Optional.ofNullable(outline(StringUtils.substringBefore(name, '.'))
                        .methods()
                        .get(StringUtils.substringAfter(name, '.'))));
    }

    /** The method of this side that a call runs on an instance of just the class that it names. */
    Optional<Method> resolve(Call call) {
        return resolved.computeIfAbsent(
                call,
                unused -> ancestors(call.owner()).stream()
                        .map(type -> outline(type).methods().get(call.signature()))
                        .filter(Objects::nonNull)
                        .findFirst());
    }

    /** Zero for a part that this side lacks, and for those that no file holds. */
    long digest(Part part) {
        return digests.computeIfAbsent(part, unused -> switch (part.kind()) {
            case METHOD -> method(part.name()).map(Method::digest).orElse(0L);
            case OVERRIDE -> method(part.name()).filter(Method::overrides).isPresent() ? 1L : 0L;
            case CLASS -> outline(part.name()).layout();
            case DECLARATIONS -> outline(part.name()).declarations();
            case FIELD ->
                ancestors(part.type()).stream()
                        .map(type -> outline(type).staticFields().get(StringUtils.substringAfter(part.name(), '.')))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(0L);
            case RESOURCE ->
                checksum(Stream.concat(
                        versionsOf(part.name()),
                        index.namesStartingWith(part.name().isEmpty() ? "" : part.name() + "/").stream()));
            case FILE ->
                file(part.name())
                        .map(file -> Files.isRegularFile(file) ? hash(Digests.sha256(file)) : 1L)
                        .orElse(0L);
            case FOLDER ->
                file(part.name())
                        .map(folder -> folder.toFile().list())
                        .map(children -> hash(new TreeSet<>(List.of(children)).toString()))
                        .orElse(0L);
            default -> 0L;
        });
    }

    /** By its path from the top. Empty if this side lacks it. */
    Optional<Path> file(String path) {
        return Optional.ofNullable(side.files()).flatMap(files -> files.sourceOf(path));
    }

    private Stream<String> versionsOf(String file) {
        return Stream.concat(Stream.of(file), otherVersions.getOrDefault(file, List.of()).stream());
    }

    private long checksum(Stream<String> files) {
        return files.filter(file ->
                        index.names().contains(file) && !PAPERWORK.matcher(file).matches())
                .mapToLong(file -> hash(file + Uncheck.get(() -> index.checksums(file))))
                .sum();
    }

    static long hash(String text) {
        return MurmurHash3.hash128x64(text.getBytes(UTF_8))[0];
    }

    @Override
    public void close() {
        index.close();
    }
}
