package dev.tensormark.select;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.agent.CaseLoader;
import dev.tensormark.agent.Probes;
import dev.tensormark.project.SideFiles;
import dev.tensormark.project.Workspace;
import dev.tensormark.select.Part.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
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
                    addNamedFiles(second);
                    includeALibrary |= !first.isEmpty();
                }
            }
            case CHILD_PROCESS -> {
                add(kind, "");
                addNamedFiles(first);
            }
            case UNTRACED -> includeATakenLibrary |= first.endsWith("in another classloader");
            default -> addPath(kind, first);
        }
    }

    boolean includeALibrary() {
        return includeALibrary;
    }

    /** A native library belongs to the first class loader that loads its file. A case that is refused it may go another way in silence. */
    boolean includeATakenLibrary() {
        return includeATakenLibrary;
    }

    /** Code that reads unseen is taken to read each file that one of the case's parameters or options names. */
    Map<Kind, Set<String>> parts(List<String> parametersAndOptions) {
        if (parts.containsKey(Kind.NATIVE_CODE) || parts.containsKey(Kind.CHILD_PROCESS)) {
            parametersAndOptions.forEach(this::addNamedFiles);
        }
        return parts;
    }

    /** Only a word that names a file is kept, since another could be a secret. */
    private void addNamedFiles(String text) {
        SideFiles files = contents.side.files();
        Stream.concat(Stream.of(text), Stream.of(StringUtils.split(text, " =;:,'\"")))
                .flatMap(word -> workspace.flatMap(copy -> copy.fromTheTop(word)).stream())
                .filter(path ->
                        files != null && !path.isEmpty() && files.sourceOf(path).isPresent())
                .forEach(path -> add(Kind.FILE, path));
    }

    private void addPath(Kind kind, String path) {
        workspace.flatMap(copy -> copy.fromTheTop(path)).ifPresent(name -> add(kind, name));
    }

    private void add(Kind kind, String name) {
        parts.computeIfAbsent(kind, unused -> new TreeSet<>()).add(name);
    }
}
