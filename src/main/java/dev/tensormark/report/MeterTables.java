package dev.tensormark.report;

import java.util.Comparator;
import java.util.List;

/** The table of the meter benchmark. */
final class MeterTables {
    private static final List<String> ORDER = List.of("baseline", "update", "median", "average", "trainingStep");

    private MeterTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows = cases.stream()
                .sorted(Comparator.comparing(MeasuredCase::source)
                        .thenComparing(row ->
                                Integer.toUnsignedLong(ORDER.indexOf(row.id().method())))
                        .thenComparing(row -> row.number("window")))
                .toList();
        TableBuilder<MeasuredCase> table = new TableBuilder<>("Meters: mean cost of a call", rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Operation", row -> row.id().method())
                .rightAligned("Window", row -> row.param("window"))
                .rightAligned("Keys", row -> row.param("keys"))
                .text("Library", row -> row.param("library"))
                .number("ns", row -> row.secondsPerCall() * 1e9)
                .rightAligned("Bytes", MeterTables::bytes)
                .note("Every row includes the baseline, which fetches a value. median and average include an update;"
                        + " trainingStep updates, and reads both every tenth call.");
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    /** Whole bytes, since JMH's own allocation adds a fraction of one. */
    private static String bytes(MeasuredCase row) {
        Double allocated = row.secondary("gc.alloc.rate.norm");
        return allocated == null || allocated.isNaN() ? "" : String.valueOf(Math.round(allocated));
    }
}
