package dev.tensormark.report;

import dev.tensormark.workload.Shape;
import dev.tensormark.workload.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table of the array benchmark, with each stack beside the plain copy of the same bytes. */
final class ArrayTables {
    private ArrayTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {
        Map<List<Object>, Double> limits = new HashMap<>();
        cases.stream().filter(ArrayTables::isLimit).forEach(row -> limits.put(copyOf(row), row.secondsPerCall()));
        List<MeasuredCase> rows = cases.stream()
                .sorted(Comparator.comparing(MeasuredCase::source)
                        .thenComparing(row -> row.param("src") + row.param("dst"))
                        .thenComparing(row -> shape(row).elements())
                        .thenComparing(ArrayTables::bytes)
                        .thenComparing(ArrayTables::isLimit))
                .toList();
        TableBuilder<MeasuredCase> table = new TableBuilder<>("Array construction: mean time of a call", rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textIfVaried("Mode", row -> row.id().mode())
                .text("From", row -> row.param("src"))
                .text("To", row -> row.param("dst"))
                .text("Shape", row -> row.param("shape"))
                .rightAligned("Batch", row -> row.param("batch"))
                .text("Library", row -> isLimit(row) ? "(plain copy)" : row.param("library"))
                .number("us", row -> row.secondsPerCall() * 1e6)
                .number("GB/s", ArrayTables::gigabytesASecond)
                .number("x copy", row -> {
                    Double limit = limits.get(copyOf(row));
                    return limit == null || isLimit(row) ? null : row.secondsPerCall() / limit;
                })
                .number("Event us", row -> row.secondary("cuda.event.time"))
                .number("Peak MiB", row -> row.secondary("cuda.memory.peak"))
                .noteIfAny(
                        ArrayTables::isLimit,
                        "x copy: the time over that of one plain copy of the same bytes on one thread. GB/s counts the result's bytes once.");
        rows.stream()
                .map(row -> row.fact("deviceName"))
                .filter(name -> !name.isEmpty())
                .distinct()
                .forEach(name -> table.note("CUDA device: " + name + "."));
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    static String direction(MeasuredCase row) {
        return Values.fold(row.param("src")) + " to " + Values.fold(row.param("dst"));
    }

    static double gigabytesASecond(MeasuredCase row) {
        return bytes(row) / row.secondsPerCall() / 1e9;
    }

    static boolean isLimit(MeasuredCase row) {
        return row.id().method().equals("copyLimit");
    }

    private static List<Object> copyOf(MeasuredCase row) {
        return List.of(row.source(), row.id().mode(), direction(row), shape(row), bytes(row));
    }

    private static Shape shape(MeasuredCase row) {
        return Shape.parse(row.param("shape"));
    }

    static double bytes(MeasuredCase row) {
        return row.number("batch") * shape(row).elements() * Float.BYTES;
    }
}
