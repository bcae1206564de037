package dev.tensormark.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.workload.Values;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of the dataset benchmark, and the result file of the script that it comes from. */
final class DatasetTables {
    static final String SCRIPT_FILE = "benchmark_map_filter.json";

    /** The script's name for each method and format, in its order. */
    private static final List<Map.Entry<String, String>> SCRIPT_NAMES = List.of(
            Map.entry("mapIdentity", "map identity"),
            Map.entry("mapIdentityBatched", "map identity batched"),
            Map.entry("mapNoOpBatched arrow", "map no-op batched"),
            Map.entry("mapNoOpBatched nd4j", "map no-op batched numpy"),
            Map.entry("mapNoOpBatched table", "map no-op batched pandas"),
            Map.entry("mapNoOpBatched pytorch", "map no-op batched pytorch"),
            Map.entry("mapNoOpBatched tensorflow", "map no-op batched tensorflow"),
            Map.entry("mapTokenize", "map fast-tokenizer batched"),
            Map.entry("filter", "filter"));

    private DatasetTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {
        List<String> order = SCRIPT_NAMES.stream().map(Map.Entry::getKey).toList();
        List<MeasuredCase> rows = cases.stream()
                .sorted(Comparator.comparing(MeasuredCase::source).thenComparing(row -> order.indexOf(key(row))))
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

    /** The script's JSON for the cases that ran on the same data and settings as the first, with null for one that did not. */
    static byte[] scriptFile(List<MeasuredCase> cases) {
        MeasuredCase first = cases.get(0);
        Map<String, @Nullable Object> times = new LinkedHashMap<>();
        times.put("num examples", (long) first.number("rows"));
        for (Map.Entry<String, String> name : SCRIPT_NAMES) {
            times.put(
                    name.getValue(),
                    cases.stream()
                            .filter(row -> key(row).equals(name.getKey())
                                    && setting(row).equals(setting(first)))
                            .findFirst()
                            .map(MeasuredCase::secondsPerCall)
                            .orElse(null));
        }
        return JsonLayout.document(times).getBytes(UTF_8);
    }

    private static String key(MeasuredCase row) {
        return (row.id().method() + " " + Values.fold(row.param("format"))).strip();
    }

    private static Map<String, String> setting(MeasuredCase row) {
        return Values.only(
                Set.of("rows", "batch", "datasetFile", "text", "textColumn", "numberColumn", "threads"),
                row.id().params());
    }

    static String data(MeasuredCase row) {
        return row.param("datasetFile").equals("generated")
                ? "generated, with " + row.param("text") + " text"
                : row.param("datasetFile");
    }

    private static String tokenizer(MeasuredCase row) {
        return row.param("tokenizer").equals("generated")
                ? "generated WordPiece with BERT's pipeline"
                : row.param("tokenizer");
    }
}
