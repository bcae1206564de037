package dev.tensormark.report;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.layout.CsvLayout;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.report.layout.MarkdownLayout;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Tables of one or more sets of results. Cases from different sources stay separate rows. */
public final class Report {
    private final List<Results> sources;
    private final List<MeasuredCase> measured;
    private final List<UnmeasuredCase> unmeasured;

    public Report(List<Results> given) {
        UnaryOperator<CaseId> masked =
                CaseId.masking(given.stream().flatMap(Results::ids).toList());
        sources = given.stream().map(results -> results.renamed(masked)).toList();
        measured = sources.stream()
                .flatMap(results -> MeasuredCase.allOf(results).stream())
                .toList();
        unmeasured = sources.stream()
                .flatMap(results -> UnmeasuredCase.allOf(results).stream())
                .toList();
    }

    public String toText() {
        Table shifts = new History(sources).shiftTable(measured);
        return (shifts.rowCount() == 0 ? "" : TextLayout.table(shifts) + "\n")
                + TextLayout.document(RunSummary.of(sources), tables());
    }

    public String toMarkdown() {
        Table shifts = new History(sources).shiftTable(measured);
        return shifts.rowCount() == 0
                ? MarkdownLayout.document("Tensormark report", RunSummary.of(sources), tables())
                : MarkdownLayout.document("Tensormark report", List.of(), List.of(shifts)) + "\n"
                        + MarkdownLayout.document("Runs", RunSummary.of(sources), tables());
    }

    public String toHtml() {
        return new ReportPage(sources, measured, unmeasured).toHtml();
    }

    public String toCsv() {
        return CsvLayout.table(allFields());
    }

    public String toJson() {
        Map<String, Object> document = new LinkedHashMap<>();
        if (sources.size() > 1) {
            document.put("shifts", new History(sources).shifts(measured));
        }
        // One case at a time, so that a large file's are never all in memory twice.
        document.put("cases", measured.stream().map(CaseFields::of).iterator());
        document.put("notMeasured", unmeasured.stream().map(CaseFields::of).iterator());
        document.put(
                "comparisons",
                measured.stream()
                        .flatMap(row -> row.comparison().map(found -> CaseFields.of(found, row.source())).stream())
                        .iterator());
        return JsonLayout.document(document);
    }

    /** Writes those of the source scripts' files that the folder lacks. One that cannot be made gets a warning. */
    public void restoreScriptFiles(Path folder, Consumer<String> warn) {
        scriptFiles().forEach((name, content) -> {
            try {
                if (!Files.exists(folder.resolve(name))) {
                    AtomicFiles.write(folder.resolve(name), content.get());
                }
            } catch (IOException | UnavailableException e) {
                warn.accept(name + " was not written. " + e.getMessage());
            }
        });
    }

    /** Writes {@code report.md}, {@code report.html}, a CSV table for each benchmark method, and the scripts' files. */
    public void writeInto(RunFolder folder, Consumer<String> warn) throws IOException {
        AtomicFiles.write(folder.markdownReport(), toMarkdown());
        AtomicFiles.write(folder.htmlReport(), toHtml());
        for (String name : scriptFiles().keySet()) {
            Files.deleteIfExists(folder.path().resolve(name));
        }
        restoreScriptFiles(folder.path(), warn);
        Map<String, List<Map<String, Object>>> byBenchmark = new LinkedHashMap<>();
        for (Map<String, Object> fields : allFields()) {
            // The folder may be moved, and its path may name the user.
            fields.remove("source");
            String name = String.valueOf(fields.get("benchmark")).replaceFirst("^.*\\.(?=[^.]+\\.[^.]+$)", "");
            byBenchmark.computeIfAbsent(name, key -> new ArrayList<>()).add(fields);
        }
        for (Map.Entry<String, List<Map<String, Object>>> table : byBenchmark.entrySet()) {
            AtomicFiles.write(folder.tables().resolve(table.getKey() + ".csv"), CsvLayout.table(table.getValue()));
        }
    }

    private Map<String, Supplier<byte[]>> scriptFiles() {
        Map<String, Supplier<byte[]>> files = new LinkedHashMap<>();
        Views.gather(measured, (view, own) -> view.files(own).entrySet())
                .forEach(file -> files.put(file.getKey(), file.getValue()));
        return files;
    }

    private List<Map<String, Object>> allFields() {
        return Stream.concat(
                        measured.stream().map(CaseFields::of),
                        unmeasured.stream().map(CaseFields::of))
                .toList();
    }

    private List<Table> tables() {
        boolean several = sources.size() > 1;
        List<Table> tables = new ArrayList<>(Views.gather(measured, (view, own) -> view.tables(own, several)));
        tables.addAll(GeneralTables.scores(Views.others(measured), several));
        tables.add(GeneralTables.secondaryMetrics(measured, several));
        tables.add(GeneralTables.unmeasured(unmeasured, several));
        tables.removeIf(table -> table.rowCount() == 0);
        return tables;
    }
}
