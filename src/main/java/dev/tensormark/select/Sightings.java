package dev.tensormark.select;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.agent.CaseLoader;
import dev.tensormark.agent.Probes;
import dev.tensormark.project.Workspace;
import dev.tensormark.select.Part.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Turns what the {@link Hooks} of a tracing JVM reported into the parts of a side. What lies outside the side is dropped, since both sides share it. */
final class Sightings {
    private final Contents contents;
    private final Probing probing;
    private final Optional<Workspace> workspace;
    private final Map<Kind, Set<String>> parts = new EnumMap<>(Kind.class);
    private boolean includeALibrary;
    private boolean includeATakenLibrary;

    /** The entries are those of {@link Probes#SEEN}. */
    Sightings(Contents contents, Probing probing, Optional<Workspace> workspace, List<String> entries) {
        this.contents = contents;
        this.probing = probing;
        this.workspace = workspace;
        for (String entry : entries) {
            String[] words = entry.split(Probes.SEPARATOR, -1);
            read(Kind.valueOf(words[0]), words[1], words[2]);
        }
    }

    private void read(Kind kind, String first, String second) {
        switch (kind) {
            case CLASS -> {
                add(kind, contents.names.map(first));
                if (probing.lacksProbes(first)) {
                    add(Kind.RESOURCE, first + Contents.CLASS);
                }
            }
            case DECLARATIONS, FIELD -> {
                if (contents.hasClass(first) && !CaseLoader.JMH.matcher(first).matches()) {
                    add(kind, contents.names.map(first) + (kind == Kind.FIELD ? "." + second : ""));
                }
            }
            case RESOURCE ->
                add(kind, StringUtils.strip(requireNonNullElse(FilenameUtils.normalize(first, true), first), "/"));
            case FOLDER -> {
                addPath(kind, first);
                // It scans the class path.
                if (contents.index.isOnTheClassPath(first)) {
                    add(Kind.RESOURCE, "");
                }
            }
            // The JDK loads libraries of its own. A call of the foreign linker names no class.
            case NATIVE_CODE -> {
                if (first.isEmpty() || contents.hasClass(first)) {
                    add(kind, "");
                    addNamedFiles(second, false);
                    includeALibrary |= !first.isEmpty();
                }
            }
            case CHILD_PROCESS -> {
                add(kind, "");
                addNamedFiles(first, true);
            }
            case UNTRACED -> includeATakenLibrary |= first.endsWith("in another classloader");
            default -> {
                addPath(kind, first);
                contents.index
                        .nameOf(first)
                        .filter(name -> !name.endsWith(Contents.CLASS))
                        .ifPresent(name -> add(Kind.RESOURCE, name));
            }
        }
    }

    boolean includeALibrary() {
        return includeALibrary;
    }

    /**
     * Whether the case met what an earlier one left in its JVM: a native library, which belongs to the first class loader that
     * loads its file, or code that runs though this case did not load it.
     */
    boolean showAnEarlierCase(Set<String> methodsRun) {
        Set<String> loaded = parts.getOrDefault(Kind.CLASS, Set.of());
        return includeATakenLibrary
                || !methodsRun.stream().allMatch(method -> loaded.contains(StringUtils.substringBefore(method, '.')));
    }

    /** The files that it looked at which the side does not bring, and which exist now. */
    List<Path> madeFiles() {
        return parts.getOrDefault(Kind.FILE, Set.of()).stream()
                .filter(path -> contents.file(path).isEmpty())
                .flatMap(path -> workspace.flatMap(copy -> copy.ownFile(path)).stream())
                .toList();
    }

    /** A JVM reads the files that its options name before any hook is in place. Code that reads unseen is taken to read those that a parameter names. */
    void addNamed(Collection<String> parameters, List<String> options) {
        options.forEach(option -> addNamedFiles(option, !option.startsWith("-D")));
        if (parts.containsKey(Kind.NATIVE_CODE) || parts.containsKey(Kind.CHILD_PROCESS)) {
            parameters.forEach(value -> addNamedFiles(value, true));
        }
    }

    Map<Kind, Set<String>> parts() {
        return parts;
    }

    /** Only a word that names a file is kept, since another could be a secret. */
    private void addNamedFiles(String text, boolean withAllInAFolder) {
        Stream.concat(Stream.of(text), Stream.of(StringUtils.split(text, " =;:,@'\"")))
                .flatMap(word -> fromTheTop(word).stream())
                .filter(path -> !path.isEmpty())
                .forEach(path -> contents.file(path).ifPresent(source -> {
                    add(Kind.FILE, path);
                    if (withAllInAFolder && Files.isDirectory(source)) {
                        add(Kind.FOLDER, path);
                        FileUtils.listFiles(source.toFile(), null, true)
                                .forEach(file -> add(
                                        Kind.FILE,
                                        path + "/"
                                                + FilenameUtils.separatorsToUnix(source.relativize(file.toPath())
                                                        .toString())));
                    }
                }));
    }

    /** Class loaders open the class path itself, and what they find there is compared as classes and resources. */
    private Optional<String> fromTheTop(String path) {
        return contents.index.isOnTheClassPath(path)
                ? Optional.empty()
                : workspace.flatMap(copy -> copy.fromTheTop(path));
    }

    private void addPath(Kind kind, String path) {
        fromTheTop(path).ifPresent(name -> add(kind, name));
    }

    private void add(Kind kind, String name) {
        parts.computeIfAbsent(kind, unused -> new TreeSet<>()).add(name);
    }
}
