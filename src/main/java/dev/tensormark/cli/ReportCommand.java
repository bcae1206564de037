package dev.tensormark.cli;

import dev.tensormark.report.RunDocument;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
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
        description =
                "Make tables and charts from stored results, show a history of runs, or merge the verdicts of ab's shards.")
public final class ReportCommand extends Subcommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "RESULTS",
            arity = "1..*",
            description = "Run folders, JMH result files, verdict folders, or folders of these.")
    List<Path> sources = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, csv, json or html. Verdicts have junit, not csv.")
    String formatName = "text";

    @Option(
            names = "--in-order",
            description = "Take the runs as listed, oldest first, whatever their names and dates say.")
    boolean inOrder;

    @Option(
            names = "--out",
            paramLabel = "PATH",
            description =
                    "Write to this file. An earlier report there is replaced or moved aside, and any other file is refused.")
    @Nullable
    Path out;

    @Override
    public Integer call() throws IOException {
        ReportFile file = out == null ? null : new ReportFile(out);
        List<Path> verdictFiles = sources.stream()
                .distinct()
                .flatMap(source -> Verdicts.filesAt(source).stream())
                .toList();
        // Which formats there are depends on the sources: runs have no JUnit XML, and verdicts no CSV.
        Format format =
                Format.parse(formatName, verdictFiles.isEmpty() ? RunDocument.FORMATS : List.of(Format.values()));
        List<Results> runs = format == Format.JUNIT ? List.of() : eachRunOnce();
        String text = runs.isEmpty()
                ? Format.parse(formatName, VerdictDocument.FORMATS)
                        .render(new VerdictDocument(Verdicts.readAll(verdictFiles), Strictness.STRICT))
                : render(format, runs, verdictFiles);
        if (file == null) {
            terminal.result(text);
        } else {
            file.write(
                    text,
                    Stream.concat(verdictFiles.stream(), runs.stream().map(run -> Path.of(run.source())))
                            .toList(),
                    terminal::progress);
        }
        return ExitStatus.OK;
    }

    /** Verdicts that lie beside the runs follow them, in the formats that can hold two documents. */
    private String render(Format format, List<Results> runs, List<Path> verdictFiles) {
        RunDocument report = new RunDocument(runs, inOrder);
        if (sources.size() == 1 && Files.isRegularFile(new RunFolder(sources.get(0)).runJson())) {
            report.restoreScriptFiles(sources.get(0), terminal::warning);
        }
        StringBuilder text = new StringBuilder(out == null ? terminal.render(format, report) : format.render(report));
        for (Path file : verdictFiles) {
            if (format == Format.TEXT || format == Format.MARKDOWN) {
                text.append('\n').append(format.render(new VerdictDocument(Verdicts.read(file), Strictness.STRICT)));
            } else {
                terminal.warning(
                        "This is the report of the runs. For the verdicts beside them, give " + file + " alone.");
            }
        }
        return text.toString();
    }

    /** A folder of runs and one of its runs may both be named. */
    private List<Results> eachRunOnce() throws IOException {
        Map<Path, Results> byPlace = new LinkedHashMap<>();
        for (Path source : sources) {
            for (Results results :
                    Verdicts.filesAt(source).isEmpty() ? Results.readWithGaps(source) : Results.under(source)) {
                results.warnings().forEach(terminal::warning);
                byPlace.putIfAbsent(Path.of(results.source()).toRealPath(), results);
            }
        }
        if (!byPlace.isEmpty() && byPlace.values().stream().allMatch(Results::isAGap)) {
            // With no run for them to be a gap in, they are refused as any empty file is.
            byPlace.values().forEach(results -> Results.read(Path.of(results.source())));
        }
        return List.copyOf(byPlace.values());
    }
}
