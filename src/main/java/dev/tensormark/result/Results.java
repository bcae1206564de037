package dev.tensormark.result;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The content of a run folder or of a JMH result file.
 *
 * @param source the path as the user gave it
 * @param run null for a bare JMH file, which holds no facts and no record of what went unmeasured
 */
public record Results(String source, @Nullable RunRecord run, List<Measurement> measurements) {
    public Results {
        measurements = List.copyOf(measurements);
    }

    /** Reads a file that JMH wrote. It is a service, since the reader builds on this package. */
    @API(status = INTERNAL)
    public interface FileReader {
        List<Measurement> read(Path file);
    }

    /** Reads a run folder or a JMH file. Missing or damaged results throw {@link UnreadableFileException}. */
    public static Results read(Path path) {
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

    /** As {@link #read}, but a folder that is no run folder stands for the run folders and JMH files in it. */
    public static List<Results> readAll(Path path) {
        if (!Files.isDirectory(path) || Files.exists(new RunFolder(path).runJson())) {
            return List.of(read(path));
        }
        List<Path> runs = children(path).stream()
                .filter(child -> isRunFolder(child) || isResultFile(child))
                .toList();
        // The tables and the log beside a jmh.json are that same run again.
        return runs.isEmpty() || isRunFolder(path)
                ? List.of(read(path))
                : runs.stream().map(Results::read).toList();
    }

    static List<Path> children(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> !String.valueOf(child.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw JsonFiles.explain(folder, e, "");
        }
    }

    private static List<Measurement> readJmh(Path file) {
        return ServiceLoader.load(FileReader.class, Results.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .read(file);
    }

    private static boolean isRunFolder(Path path) {
        return Files.exists(new RunFolder(path).runJson()) || Files.exists(new RunFolder(path).jmhJson());
    }

    private static boolean isResultFile(Path path) {
        return Files.isRegularFile(path)
                && String.valueOf(path.getFileName()).matches("(?i)(?!readme).*\\.(json|s?csv|txt|text|log)");
    }

    private static Results ofJmhFile(Path source, Path file) {
        List<Measurement> measurements = readJmh(file);
        if (measurements.isEmpty()) {
            throw new UnreadableFileException(
                    file, "holds no results. JMH leaves out a benchmark that fails; its log says why.");
        }
        return new Results(source.toString(), null, measurements);
    }

    private static Results ofRun(Path source, RunFolder folder) {
        RunRecord run = folder.readRecord();
        List<CaseRecord> finished = run.withStatus(CaseRecord.Status.OK);
        Map<CaseId, Measurement> byId = new HashMap<>();
        if (!finished.isEmpty()) {
            readJmh(folder.jmhJson()).forEach(measurement -> byId.put(measurement.id(), measurement));
        }
        // run.json is written last, so it decides what counts as finished.
        List<Measurement> measurements = new ArrayList<>();
        for (CaseRecord one : finished) {
            Measurement measurement = byId.get(one.id());
            if (measurement == null) {
                throw new UnreadableFileException(
                        folder.jmhJson(),
                        "lacks " + run.labels().apply(one.id()) + ", which run.json lists as measured."
                                + " The two files are not from one run.");
            }
            measurements.add(measurement);
        }
        return new Results(source.toString(), run, measurements);
    }
}
