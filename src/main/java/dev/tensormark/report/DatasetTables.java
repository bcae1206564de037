package dev.tensormark.report;

import dev.tensormark.workload.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The table of the dataset benchmark. */
final class DatasetTables {
    private DatasetTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {

        List<MeasuredCase> rows = cases.stream()
                .sorted(Comparator.comparing(MeasuredCase::source).thenComparing(MapFilterTimes::position))
                .toList();
        TableBuilder<MeasuredCase> table = new TableBuilder<>("Dataset map and filter: mean time of a pass", rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Case", row -> row.id().method())
                .text("Format", row -> row.param("format"))
                .textOrNote("Data", DatasetTables::data)
                .textIfVaried("Columns", row -> row.param("textColumn") + ", " + row.param("numberColumn"))
                .rightAligned("Rows", row -> row.param("rows"))
                .textOrNote("Batch", row -> row.param("batch"))
                .textOrNote("Threads", row -> row.inUse("threads"));
        List<String> tokenizers = rows.stream()
                .map(DatasetTables::tokenizer)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (tokenizers.size() == 1) {
            table.note("Tokenizer: " + tokenizers.get(0) + ".");
        } else {
            table.text("Tokenizer", DatasetTables::tokenizer);
        }
        table.number("ms", row -> row.secondsPerCall() * 1e3)
                .rightAligned(
                        "Rows/s",
                        row -> String.format(Locale.ROOT, "%,.0f", row.number("rows") / row.secondsPerCall()));
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    static String data(MeasuredCase row) {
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
