package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The content of a run folder or of a JMH result file.
 *
 * @param source the path as the user gave it
 * @param run null for a bare JMH file, which holds no facts and no record of what went unmeasured
 * @param warnings doubts about the file itself
 */
public record Results(String source, @Nullable RunRecord run, List<Measurement> measurements, List<String> warnings) {
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    static final Comparator<Path> BY_NAME_AND_NUMBER = Comparator.comparing((Path path) ->
                    DIGITS.matcher(path.toString()).replaceAll(number -> StringUtils.leftPad(number.group(), 20, '0')))
            .thenComparing(Comparator.naturalOrder());

    public Results {
        warnings = List.copyOf(warnings);
        measurements = List.copyOf(measurements);
    }

    /** Every case that it has or was meant to have. */
    public Set<CaseId> planned() {
        return ids().collect(Collectors.toSet());
    }

    public Stream<CaseId> ids() {
        return run == null
                ? measurements.stream().map(Measurement::id)
                : run.cases().stream().map(CaseRecord::id);
    }

    public Results renamed(UnaryOperator<CaseId> name) {
        return new Results(
                source,
                run == null
                        ? null
                        : run.withCases(run.cases().stream()
                                .map(record -> record.withParams(
                                        name.apply(record.id()).params()))
                                .toList()),
                measurements.stream()
                        .map(measurement -> measurement.named(name.apply(measurement.id())))
                        .toList(),
                warnings);
    }

    /** Whether this run, listed after the other, is known to be later: by its date, or by a name that differs only in numbers. */
    public boolean isKnownToFollow(Results other) {
        return (run != null && other.run != null)
                ? run.started().compareTo(other.run.started()) >= 0
                : DIGITS.matcher(source)
                        .replaceAll("0")
                        .equals(DIGITS.matcher(other.source).replaceAll("0"));
    }

    /** By their dates, or as given where a JMH file has none. */
    public static List<Results> inOrder(List<Results> runs) {
        return runs.stream().anyMatch(results -> results.run == null)
                ? runs
                : runs.stream()
                        .sorted(Comparator.comparing(
                                results -> requireNonNull(results.run).started()))
                        .toList();
    }

    /** Reads a run folder or a JMH file. Missing or damaged results throw {@link UnreadableFileException}. */
    public static Results read(Path path) {
        Results results = readOrGap(path);
        if (results.isAGap()) {
            throw new UnreadableFileException(
                    path,
                    "holds no results. JMH leaves out a benchmark that fails, and writes nothing if it is cut short. Its log says why; run it again.");
        }
        return results;
    }

    /** Whether these stand for a run of JMH that failed, and so left no result. */
    public boolean isAGap() {
        return run == null && measurements.isEmpty();
    }

    static Results readOrGap(Path path) {
        if (!Files.isDirectory(path)) {
            return path.endsWith("run.json") && Files.exists(path)
                    ? ofRun(path, new RunFolder(requireNonNullElse(path.getParent(), Path.of("."))))
                    : ofJmhFile(path, path);
        }
        RunFolder folder = new RunFolder(path);
        if (Files.exists(folder.runJson())) {
            return ofRun(path, folder);
        }
        if (Files.exists(folder.jmhJson())) {
            return ofJmhFile(path, folder.jmhJson());
        }
        throw new UnreadableFileException(
                path, "holds no run.json or jmh.json. Give a run folder or a JMH result file.");
    }

    /** As {@link #read}, but a folder that is no run folder stands for the run folders and JMH files in or under it. */
    public static List<Results> readAll(Path path) {
        List<Results> runs =
                Files.isDirectory(path) && !new RunFolder(path).holdsARun() ? ResultTree.read(path) : List.of();
        return runs.isEmpty() ? List.of(read(path)) : runs;
    }

    /** As {@link #readAll}, but a run that failed is kept as a {@linkplain #isAGap gap}. */
    public static List<Results> readWithGaps(Path path) {
        List<Results> runs =
                Files.isDirectory(path) && !new RunFolder(path).holdsARun() ? ResultTree.readWithGaps(path) : List.of();
        return runs.isEmpty() ? List.of(readOrGap(path)) : runs;
    }

    /** One of the results under a path that {@link #readAll} leaves unread. */
    public static Optional<Path> passedOver(Path path) {
        return Files.isDirectory(path) && !new RunFolder(path).holdsARun()
                ? ResultTree.passedOver(path)
                : Optional.empty();
    }

    static Results gap(Path source) {
        return new Results(source.toString(), null, List.of(), List.of());
    }

    /** The runs in a folder that holds verdicts too, of which there may be none. */
    public static List<Results> under(Path path) {
        return !Files.isDirectory(path)
                ? List.of()
                : new RunFolder(path).holdsARun() ? List.of(read(path)) : ResultTree.read(path);
    }

    /** A folder's entries that are not hidden, with {@code run9} before {@code run10}. */
    public static List<Path> children(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> !String.valueOf(child.getFileName()).startsWith("."))
                    .sorted(BY_NAME_AND_NUMBER)
                    .toList();
        } catch (IOException e) {
            throw JsonFiles.explain(folder, e, "");
        }
    }

    private static Results ofJmhFile(Path source, Path file) {
        List<String> warnings = new ArrayList<>();
        List<Measurement> measurements = JmhFile.read(file, warnings::add);

        return new Results(source.toString(), null, measurements, warnings);
    }

    private static Results ofRun(Path source, RunFolder folder) {
        RunRecord run = folder.readRecord();
        List<CaseRecord> finished = run.withStatus(CaseRecord.Status.OK);
        Map<CaseId, Measurement> byId = new HashMap<>();
        if (!finished.isEmpty()) {
            JmhFile.read(folder.jmhJson(), warning -> {})
                    .forEach(measurement -> byId.put(measurement.id(), measurement));
        }
        // run.json is written last, so it decides what counts as finished.
        List<Measurement> measurements = new ArrayList<>();
        for (CaseRecord record : finished) {
            Measurement measurement = byId.get(record.id());
            if (measurement == null) {
                throw new UnreadableFileException(
                        folder.jmhJson(),
                        "lacks " + run.labels().apply(record.id()) + ", which run.json lists as measured."
                                + " The two files are not from one run; restore them, or run it again.");
            }
            measurements.add(measurement);
        }
        return new Results(source.toString(), run, measurements, List.of());
    }
}
