package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.layout.CsvLayout;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tables of one or more sets of results. Cases from different sources stay separate rows. */
public final class RunDocument implements Document {
    public static final List<Format> FORMATS =
            List.of(Format.TEXT, Format.MARKDOWN, Format.CSV, Format.JSON, Format.HTML);

    private final History history;
    private final List<Results> sources;
    private final List<MeasuredCase> measured;
    private final List<UnmeasuredCase> unmeasured;

    public RunDocument(List<Results> given) {
        this(given, false);
    }

    /** With {@code inOrder}, the sources are oldest first, whatever their names and dates say. */
    public RunDocument(List<Results> given, boolean inOrder) {
        UnaryOperator<CaseId> masked =
                CaseId.masking(given.stream().flatMap(Results::ids).toList());
        RunSequence sequence = RunSequence.of(
                given.stream().map(results -> results.renamed(masked)).toList(), inOrder);
        sources = sequence.sources();

        measured = sources.stream()
                .flatMap(results -> MeasuredCase.allOf(results).stream())
                .toList();
        history = new History(sequence, measured);
        unmeasured = sources.stream()
                .flatMap(results -> UnmeasuredCase.allOf(results).stream())
                .toList();
    }

    @Override
    public List<Section> summary() {
        boolean several = sources.size() > 1;
        List<Table> tables = new ArrayList<>(Views.gather(measured, (view, own) -> view.tables(own, several)));
        tables.addAll(GeneralTables.scores(Views.others(measured), several));
        tables.add(GeneralTables.secondaryMetrics(measured, several));
        tables.add(GeneralTables.unmeasured(unmeasured, several));
        return Stream.of(history.section(), Section.of("Runs", RunSummary.of(sources), tables))
                .map(Section::pruned)
                .filter(section -> !section.isEmpty())
                .toList();
    }

    /** The answers come first, then each workload, and the environment last. */
    @Override
    public List<Section> page() {
        List<Results> current = history.latest();
        Set<String> names = current.stream().map(Results::source).collect(Collectors.toSet());
        List<MeasuredCase> now =
                measured.stream().filter(row -> names.contains(row.source())).toList();
        List<UnmeasuredCase> missing =
                unmeasured.stream().filter(row -> names.contains(row.source())).toList();
        boolean several = sources.size() > 1;

        List<Section> sections = new ArrayList<>();
        sections.add(history.section());
        sections.add(answers(current, now, missing));
        sections.add(Section.ofCharts(
                "Over time",
                history.charts(),
                List.of(GeneralTables.unmeasured(current.size() < sources.size() ? unmeasured : List.of(), several))));
        for (View view : Views.ALL) {
            sections.add(Section.ofCharts(
                    view.title(),
                    Views.from(view, now, view::charts),
                    Views.from(view, measured, own -> view.tables(own, several))));
        }
        sections.add(Section.ofCharts(
                "Benchmarks", CaseCharts.of(Views.others(now)), GeneralTables.scores(Views.others(measured), several)));
        sections.add(Section.ofTable("Profilers", GeneralTables.secondaryMetrics(measured, several)));
        sections.add(Section.ofTable("Environment", RunSummary.environment(sources)));
        return sections;
    }

    @Override
    public List<Map<String, Object>> rows() {
        return Stream.concat(
                        measured.stream().map(CaseFields::of),
                        unmeasured.stream().map(CaseFields::of))
                .toList();
    }

    @Override
    public Object data() {
        Map<String, Object> document = new LinkedHashMap<>();
        if (sources.size() > 1) {
            document.put("shifts", history.shifts());
        }
        // One case at a time, so that a large file's are never all in memory twice.
        document.put("cases", measured.stream().map(CaseFields::of).iterator());
        document.put("notMeasured", unmeasured.stream().map(CaseFields::of).iterator());
        document.put(
                "comparisons",
                measured.stream()
                        .flatMap(row -> row.comparison().map(found -> CaseFields.of(found, row.source())).stream())
                        .iterator());
        return document;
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
        AtomicFiles.write(folder.markdownReport(), Format.MARKDOWN.render(this));
        AtomicFiles.write(folder.htmlReport(), Format.HTML.render(this));
        for (String name : scriptFiles().keySet()) {
            Files.deleteIfExists(folder.path().resolve(name));
        }
        restoreScriptFiles(folder.path(), warn);
        Map<String, List<Map<String, Object>>> byBenchmark = new LinkedHashMap<>();
        for (Map<String, Object> fields : rows()) {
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

    private Section answers(List<Results> current, List<MeasuredCase> now, List<UnmeasuredCase> missing) {
        List<String> lines = new ArrayList<>();
        if (current.size() < sources.size()) {
            lines.add("The answers and the workloads' charts are for the latest run: "
                    + current.stream().map(Results::source).collect(joining(", "))
                    + ". The tables further down have all " + sources.size() + " sources.");
        }
        lines.addAll(RunSummary.of(current));
        List<Fastest.Contest> contests = new ArrayList<>(Views.gather(now, View::headline));
        contests.addAll(Fastest.others(Views.others(now)));
        boolean several = current.size() > 1;
        List<Table> tables = List.of(Fastest.table(contests, several), GeneralTables.unmeasured(missing, several));
        return new Section("Answers", alarms(current, now, missing), lines, List.of(), tables, List.of());
    }

    private static List<String> alarms(List<Results> current, List<MeasuredCase> now, List<UnmeasuredCase> missing) {
        List<String> alarms = new ArrayList<>();
        long failed = missing.stream()
                .filter(row -> row.record().status() == CaseRecord.Status.FAILED)
                .count();
        if (failed > 0) {
            alarms.add(failed + " of " + (now.size() + missing.size()) + " cases failed.");
        }
        Views.ALL.forEach(view -> alarms.addAll(view.alarms(now)));
        current.forEach(results ->
                alarms.addAll(Stream.concat(RunBudgets.broken(results).stream(), RunBudgets.unchecked(results).stream())
                        .toList()));
        return alarms;
    }
}
