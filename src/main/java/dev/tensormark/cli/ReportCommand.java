package dev.tensormark.cli;

import dev.tensormark.common.Values;
import dev.tensormark.report.Report;
import dev.tensormark.report.VerdictReport;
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
        ReportFile file = out == null ? null : new ReportFile(out);
        List<Path> verdictFiles = sources.stream()
                .distinct()
                .flatMap(source -> Verdicts.filesAt(source).stream())
                .toList();
        // JUnit XML is for verdicts alone.
        List<Results> runs = Values.fold(format).equals("junit") && !verdictFiles.isEmpty() ? List.of() : eachRunOnce();
        String text = runs.isEmpty()
                ? VerdictFormat.parse(format)
                        .render(new VerdictReport(Verdicts.readAll(verdictFiles), Strictness.USUAL))
                : render(runs, verdictFiles);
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
    private String render(List<Results> runs, List<Path> verdictFiles) {
        Format chosen = Values.choice("format", format, Format.class);
        Report report = new Report(runs);
        if (sources.size() == 1 && Files.isRegularFile(new RunFolder(sources.get(0)).runJson())) {
            report.restoreScriptFiles(sources.get(0), terminal::warning);
        }
        StringBuilder text = new StringBuilder(
                switch (chosen) {
                    case TEXT -> report.toText();
                    case MARKDOWN -> report.toMarkdown();
                    case HTML -> report.toHtml();
                    case CSV -> report.toCsv();
                    case JSON -> report.toJson();
                });
        for (Path file : verdictFiles) {
            if (chosen == Format.TEXT || chosen == Format.MARKDOWN) {
                text.append('\n')
                        .append(VerdictFormat.parse(format)
                                .render(new VerdictReport(Verdicts.read(file), Strictness.USUAL)));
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
                    Verdicts.filesAt(source).isEmpty() ? Results.readAll(source) : Results.under(source)) {
                results.warnings().forEach(terminal::warning);
                byPlace.putIfAbsent(Path.of(results.source()).toRealPath(), results);
            }
        }
        return List.copyOf(byPlace.values());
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
