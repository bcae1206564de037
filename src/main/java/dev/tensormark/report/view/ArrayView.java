package dev.tensormark.report.view;

import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.ArrayFacts;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.report.Cases;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.TimingColumns;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The tables, charts and headline of the array benchmark, with each stack beside the plain copy of the same bytes. */
public final class ArrayView implements View {

    @Override
    public String title() {
        return "Arrays";
    }

    @Override
    public boolean has(CaseId id) {
        return id.className().equals("dev.tensormark.bench.ArrayStackBenchmark");
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        Map<List<Object>, Double> limits = new HashMap<>();
        cases.stream().filter(ArrayView::isLimit).forEach(row -> limits.put(copyOf(row), row.secondsPerCall()));
        List<MeasuredCase> rows = Cases.sorted(
                cases,
                Comparator.comparing((MeasuredCase row) -> row.param("src") + row.param("dst"))
                        .thenComparing(row -> shape(row).elements())
                        .thenComparing(ArrayView::bytes)
                        .thenComparing(ArrayView::isLimit));
        TableBuilder<MeasuredCase> table = Cases.table("Array construction: mean time of a call", rows, severalSources)
                .textIfVaried("Mode", row -> row.id().mode())
                .text("From", row -> row.param("src"))
                .text("To", row -> row.param("dst"))
                .text("Shape", row -> row.param("shape"))
                .rightAligned("Batch", row -> row.param("batch"))
                .text("Library", row -> isLimit(row) ? "(plain copy)" : row.param("library"))
                .number("us", row -> row.secondsPerCall() * 1e6)
                .number("GB/s", ArrayView::gigabytesASecond)
                .number("x copy", row -> overCopy(row, limits.get(copyOf(row))))
                .number("Event us", row -> row.secondary("cuda.event.time"))
                .number("Peak MiB", row -> row.secondary("cuda.memory.peak"))
                .noteIfAny(
                        ArrayView::isLimit,
                        "A plain copy moves the same bytes in one piece, on one thread. GB/s counts the result's bytes once.")
                .noteIfAny(
                        row -> overCopy(row, limits.get(copyOf(row))) != null,
                        "x copy: the time divided by that of a plain copy that was timed separately.");
        rows.stream()
                .map(row -> Facts.read(row.facts(), ArrayFacts.class).deviceName())
                .filter(StringUtils::isNotEmpty)
                .distinct()
                .forEach(name -> table.note("CUDA device: " + name + "."));
        TimingColumns.addRatio(table);
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        List<Chart> charts = new ArrayList<>();
        List<MeasuredCase> exact =
                cases.stream().filter(MeasuredCase::hasExactScore).toList();
        for (List<MeasuredCase> rows : Cases.grouped(exact, ArrayView::direction)) {
            Function<MeasuredCase, String> names = Cases.names(rows, "batch", "shape", "library");
            List<Chart.Series> series = new ArrayList<>();
            // The cost of a stack depends on its arrays' size too, so only the plain copy is one line for all shapes.
            for (List<MeasuredCase> line : Cases.grouped(
                    rows,
                    row -> isLimit(row) ? Cases.apartFrom(row, "batch", "shape") : Cases.apartFrom(row, "batch"))) {
                MeasuredCase first = line.get(0);
                boolean limit = isLimit(first);
                series.add(new Chart.Series(
                        names.apply(first) + (limit ? "" : " " + first.param("library") + " " + first.param("shape")),
                        limit ? "limit" : "",
                        Chart.points(line, ArrayView::bytes, ArrayView::gigabytesASecond)));
            }
            charts.addAll(Chart.lines(
                    "Bandwidth, " + direction(rows.get(0)),
                    Chart.Axis.logarithmic("size of the result [bytes]"),
                    Chart.Axis.fitting("GB/s", rows.stream().mapToDouble(ArrayView::gigabytesASecond)),
                    series,
                    "copyLimit is one plain copy of the same bytes on one thread."));
        }
        return charts;
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        List<Fastest.Contest> libraries = Fastest.among(
                        Cases.ofMethod(cases, "stack"),
                        row -> Cases.apartFrom(row, "library"),
                        row -> "Stacking " + row.param("batch") + " arrays of " + row.param("shape") + ", "
                                + direction(row),
                        MeasuredCase::secondsPerCall)
                .stream()
                .filter(contest -> contest.cases().size() > 1)
                .toList();
        return !libraries.isEmpty()
                ? libraries
                : Fastest.among(
                        Cases.ofMethod(cases, "stack"),
                        row -> Cases.apartFrom(row, "library", "shape", "batch"),
                        row -> "Stacking one MB, " + direction(row),
                        row -> row.secondsPerCall() / bytes(row) * 1e6);
    }

    @Override
    public boolean shows(String metric) {
        return metric.startsWith("cuda.");
    }

    @Override
    public String device(CaseId id) {
        return id.params().containsValue("cuda") ? "cuda" : "";
    }

    /** The time over that of a plain copy that was measured apart. Where the two took turns, the ratio column has it. */
    private static @Nullable Double overCopy(MeasuredCase row, @Nullable Double copySeconds) {
        boolean tookTurns = row.comparison()
                .filter(found -> found.against().method().equals("copyLimit"))
                .isPresent();
        return copySeconds == null || isLimit(row) || tookTurns ? null : row.secondsPerCall() / copySeconds;
    }

    private static String direction(MeasuredCase row) {
        return Values.fold(row.param("src")) + " to " + Values.fold(row.param("dst"));
    }

    private static double gigabytesASecond(MeasuredCase row) {
        return bytes(row) / row.secondsPerCall() / 1e9;
    }

    private static boolean isLimit(MeasuredCase row) {
        return row.id().method().equals("copyLimit");
    }

    private static List<Object> copyOf(MeasuredCase row) {
        return List.of(row.source(), row.id().mode(), direction(row), shape(row), bytes(row));
    }

    private static Shape shape(MeasuredCase row) {
        return Shape.parse(row.param("shape"));
    }

    private static double bytes(MeasuredCase row) {
        return row.number("batch") * shape(row).elements() * Float.BYTES;
    }
}
