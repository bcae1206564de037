package dev.tensormark.report.view;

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

/** The tables, charts and headline of the meter benchmark. */
public final class MeterView implements View {
    private static final List<String> ORDER = List.of("baseline", "update", "median", "average", "trainingStep");

    @Override
    public String title() {
        return "Meters";
    }

    @Override
    public boolean has(CaseId id) {
        return id.className().equals("dev.tensormark.bench.MeterBenchmark");
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows = Cases.sorted(
                cases,
                Comparator.comparing((MeasuredCase row) ->
                                Integer.toUnsignedLong(ORDER.indexOf(row.id().method())))
                        .thenComparing(row -> row.number("window")));
        TableBuilder<MeasuredCase> table = Cases.table("Meters: mean time of a call", rows, severalSources)
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Operation", row -> row.id().method())
                .rightAligned("Window", row -> row.param("window"))
                .rightAligned("Keys", row -> row.param("keys"))
                .text("Library", row -> row.param("library"))
                .number("ns", row -> row.secondsPerCall() * 1e9)
                .rightAligned("Bytes", MeterView::bytes)
                .note("Every row includes the baseline, which fetches a value. median and average include an update;"
                        + " trainingStep updates, and reads both every tenth call.");
        TimingColumns.addRatio(table);
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        return CaseCharts.rows("Time of a call", "ns, less is faster", cases, row -> row.secondsPerCall() * 1e9);
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        List<MeasuredCase> steps = Cases.ofMethod(cases, "trainingStep");
        return Fastest.among(
                steps.isEmpty() ? cases : steps,
                row -> Cases.apartFrom(row, "library"),
                row -> "Meter " + row.id().method() + ", window " + row.param("window"),
                MeasuredCase::secondsPerCall);
    }

    @Override
    public boolean shows(String metric) {
        return metric.startsWith("gc.");
    }

    /** Whole bytes, since JMH's own allocation adds a fraction of one. */
    private static String bytes(MeasuredCase row) {
        Double allocated = row.secondary("gc.alloc.rate.norm");
        return allocated == null || allocated.isNaN() ? "" : String.valueOf(Math.round(allocated));
    }
}
