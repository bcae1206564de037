package dev.tensormark.report.view;

import dev.tensormark.common.Values;
import dev.tensormark.report.CaseCharts;
import dev.tensormark.report.Cases;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.TimingColumns;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The tables, charts and headline of the dataset benchmark. */
public final class DatasetView implements View {

    @Override
    public String title() {
        return "Datasets";
    }

    @Override
    public boolean has(CaseId id) {
        return id.className().equals("dev.tensormark.bench.DatasetBenchmark");
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {

        List<MeasuredCase> rows = Cases.sorted(cases, Comparator.comparing(MapFilterTimes::position));
        TableBuilder<MeasuredCase> table = Cases.table(
                        "Dataset map and filter: mean time of a pass", rows, severalSources)
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Case", row -> row.id().method())
                .text("Format", row -> row.param("format"))
                .textOrNote("Data", DatasetView::data)
                .textIfVaried("Columns", row -> row.param("textColumn") + ", " + row.param("numberColumn"))
                .rightAligned("Rows", row -> row.param("rows"))
                .textOrNote("Batch", row -> row.param("batch"))
                .textOrNote("Threads", row -> row.inUse("threads"));
        List<String> tokenizers = rows.stream()
                .map(DatasetView::tokenizer)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (tokenizers.size() == 1) {
            table.note("Tokenizer: " + tokenizers.get(0) + ".");
        } else {
            table.text("Tokenizer", DatasetView::tokenizer);
        }
        table.number("ms", row -> row.secondsPerCall() * 1e3)
                .rightAligned(
                        "Rows/s",
                        row -> String.format(Locale.ROOT, "%,.0f", row.number("rows") / row.secondsPerCall()));
        TimingColumns.addRatio(table);
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        return CaseCharts.rows(
                "Rows a second", "rows/s, more is faster", cases, row -> row.number("rows") / row.secondsPerCall());
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        return Fastest.among(
                cases,
                row -> Cases.apartFrom(row, "format", "batch", "threads"),
                row -> "Dataset " + row.id().method() + " over " + rows(row),
                MeasuredCase::secondsPerCall);
    }

    /** With the data and the tokenizer where they are not the default, since two passes may differ in nothing else. */
    private static String rows(MeasuredCase row) {
        String data = row.param("datasetFile").equals(Values.GENERATED)
                ? (row.param("text").equals("repeated") ? "" : " of " + row.param("text") + " text")
                : " of " + row.param("datasetFile");
        boolean ownTokenizer = !List.of("", Values.GENERATED).contains(row.param("tokenizer"));
        return row.param("rows") + " rows" + data + (ownTokenizer ? ", with " + row.param("tokenizer") : "");
    }

    @Override
    public Map<String, Supplier<byte[]>> files(List<MeasuredCase> cases) {
        return Map.of(MapFilterTimes.SCRIPT_FILE, () -> MapFilterTimes.scriptFile(cases));
    }

    private static String data(MeasuredCase row) {
        return row.param("datasetFile").equals(Values.GENERATED)
                ? "generated, with " + row.param("text") + " text"
                : row.param("datasetFile");
    }

    private static String tokenizer(MeasuredCase row) {
        return row.param("tokenizer").equals(Values.GENERATED)
                ? "generated WordPiece with BERT's pipeline"
                : row.param("tokenizer");
    }
}
