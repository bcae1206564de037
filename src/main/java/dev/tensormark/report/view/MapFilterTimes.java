package dev.tensormark.report.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.Values;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.layout.JsonLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The result file of the script that the dataset benchmark comes from. */
final class MapFilterTimes {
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

    private MapFilterTimes() {}

    /** Where the script has this case. One that it lacks comes last. */
    static int position(MeasuredCase row) {
        return (int) SCRIPT_NAMES.stream()
                .takeWhile(name -> !name.getKey().equals(key(row)))
                .count();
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
}
