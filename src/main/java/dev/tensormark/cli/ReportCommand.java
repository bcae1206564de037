package dev.tensormark.cli;

import dev.tensormark.report.Report;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.AtomicFiles;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.UnreadableFileException;
import dev.tensormark.result.Verdicts;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Make tables from run folders or JMH result files, or merge the verdicts of ab's shards.")
final class ReportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "RESULTS",
            arity = "1..*",
            description = "Run folders, JMH result files, verdict folders, or folders of these.")
    List<Path> sources = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, csv, json or html. Verdicts have junit, not csv.")
    String format = "text";

    @Option(names = "--out", paramLabel = "PATH", description = "Write to this file, not to standard output.")
    @Nullable
    Path out;

    ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        String text = render();
        if (out == null) {
            terminal.result(text);
        } else {
            if (holdsResults(out)) {
                throw new BadInputException(
                        out + " holds results, which the report would replace. Give --out another path.");
            }
            AtomicFiles.write(out, text);
        }
        return ExitStatus.OK;
    }

    private String render() throws IOException {
        List<Path> verdictFiles = sources.stream()
                .distinct()
                .flatMap(source -> Verdicts.filesAt(source).stream())
                .toList();
        if (!verdictFiles.isEmpty()) {
            if (sources.stream().anyMatch(source -> Verdicts.filesAt(source).isEmpty())) {
                throw new BadInputException(
                        "Some of these paths hold verdicts and some do not. Report on one kind at a time.");
            }
            return VerdictFormat.parse(format).render(new VerdictReport(Verdicts.readAll(verdictFiles), false));
        }
        Format chosen = Values.choice("format", format, Format.class);
        Report report = new Report(eachRunOnce());
        if (sources.size() == 1 && Files.isRegularFile(new RunFolder(sources.get(0)).runJson())) {
            report.restoreScriptFiles(sources.get(0), terminal::warning);
        }
        return switch (chosen) {
            case TEXT -> report.toText();
            case MARKDOWN -> report.toMarkdown();
            case HTML -> report.toHtml();
            case CSV -> report.toCsv();
            case JSON -> report.toJson();
        };
    }

    /** A folder of runs and one of its runs may both be named. */
    private List<Results> eachRunOnce() throws IOException {
        Map<Path, Results> byPlace = new LinkedHashMap<>();
        for (Path source : sources) {
            for (Results results : Results.readAll(source)) {
                results.warnings().forEach(terminal::warning);
                byPlace.putIfAbsent(Path.of(results.source()).toRealPath(), results);
            }
        }
        return List.copyOf(byPlace.values());
    }

    /** An earlier report may be replaced; measurements and verdicts cannot be made again. */
    private static boolean holdsResults(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try {
            return Stream.of("run.json", "jmh.json", Verdicts.FILE_NAME).anyMatch(file::endsWith)
                    || !Results.read(file).measurements().isEmpty();
        } catch (UnreadableFileException noResults) {
            return false;
        }
    }

    private enum Format {
        TEXT,
        MARKDOWN,
        CSV,
        JSON,
        HTML;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }
}
