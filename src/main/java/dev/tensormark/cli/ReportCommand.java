package dev.tensormark.cli;

import dev.tensormark.report.Report;
import dev.tensormark.result.AtomicFiles;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Make tables from run folders or JMH JSON files.")
final class ReportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "RESULTS", arity = "1..*", description = "Run folders or JMH JSON files.")
    List<Path> sources = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default), markdown, csv or json.")
    String format = "text";

    @Option(names = "--out", paramLabel = "PATH", description = "Write to this file, not to standard output.")
    @Nullable
    Path out;

    ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Format chosen = Values.choice("format", format, Format.class);
        Report report =
                new Report(sources.stream().distinct().map(Results::read).toList());
        String text = switch (chosen) {
            case TEXT -> report.toText();
            case MARKDOWN -> report.toMarkdown();
            case CSV -> report.toCsv();
            case JSON -> report.toJson();
        };
        if (out == null) {
            terminal.result(text);
        } else {
            refuseToOverwriteSources(out);
            AtomicFiles.write(out, text);
        }
        return ExitStatus.OK;
    }

    private void refuseToOverwriteSources(Path target) throws IOException {
        for (Path source : sources) {
            RunFolder folder = new RunFolder(Files.isDirectory(source) ? source : source.resolveSibling(""));
            for (Path input : List.of(source, folder.runJson(), folder.jmhJson())) {
                if (Files.isRegularFile(input) && Files.exists(target) && Files.isSameFile(input, target)) {
                    throw new BadInputException(target + " holds the results being read. Give --out another path.");
                }
            }
        }
    }

    private enum Format {
        TEXT,
        MARKDOWN,
        CSV,
        JSON;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }
}
