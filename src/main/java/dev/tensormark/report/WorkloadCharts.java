package dev.tensormark.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The charts of our own benchmarks. */
final class WorkloadCharts {
    private WorkloadCharts() {}

    static List<Chart> inference(List<MeasuredCase> cases) {
        List<MeasuredCase> calls = Cases.ofMethod(cases, "infer");
        List<Chart> charts = new ArrayList<>();
        for (List<MeasuredCase> rows :
                Cases.grouped(calls, row -> List.of(CaseCharts.scale(row), row.param("batch")))) {
            charts.addAll(CaseCharts.latencies("Batch " + rows.get(0).param("batch"), rows));
        }
        charts.addAll(perCamera(
                calls.stream().filter(row -> row.perCamera(50) != null).toList()));
        charts.addAll(CaseCharts.rows(
                "Mean time of a call",
                "ms",
                calls.stream().filter(row -> row.latency() == null).toList(),
                row -> row.secondsPerCall() * 1e3));
        charts.addAll(CaseCharts.rows(
                "Cold start",
                "load, compile and first call [ms]",
                Cases.ofMethod(cases, "coldStart"),
                row -> row.secondsPerCall() * 1e3));
        return charts;
    }

    static List<Chart> arrays(List<MeasuredCase> cases) {
        List<Chart> charts = new ArrayList<>();
        List<MeasuredCase> exact =
                cases.stream().filter(MeasuredCase::hasExactScore).toList();
        for (List<MeasuredCase> rows : Cases.grouped(exact, ArrayTables::direction)) {
            Function<MeasuredCase, String> names = Cases.names(rows, "batch", "shape", "library");
            List<Chart.Series> series = new ArrayList<>();
            // The cost of a stack depends on its arrays' size too, so only the plain copy is one line for all shapes.
            for (List<MeasuredCase> line : Cases.grouped(
                    rows,
                    row -> ArrayTables.isLimit(row)
                            ? Cases.apartFrom(row, "batch", "shape")
                            : Cases.apartFrom(row, "batch"))) {
                MeasuredCase first = line.get(0);
                boolean limit = ArrayTables.isLimit(first);
                series.add(new Chart.Series(
                        names.apply(first) + (limit ? "" : " " + first.param("library") + " " + first.param("shape")),
                        limit ? "limit" : "",
                        points(line, ArrayTables::bytes, ArrayTables::gigabytesASecond)));
            }
            charts.addAll(Chart.lines(
                    "Bandwidth, " + ArrayTables.direction(rows.get(0)),
                    Chart.Axis.logarithmic("size of the result [bytes]"),
                    Chart.Axis.fitting("GB/s", rows.stream().mapToDouble(ArrayTables::gigabytesASecond)),
                    series,
                    "copyLimit is one plain copy of the same bytes on one thread."));
        }
        return charts;
    }

    static List<Chart> datasets(List<MeasuredCase> cases) {
        return CaseCharts.rows(
                "Rows a second", "rows/s, more is faster", cases, row -> row.number("rows") / row.secondsPerCall());
    }

    static List<Chart> training(List<MeasuredCase> cases) {
        return ParityTimes.of(cases).stream().map(WorkloadCharts::histogram).toList();
    }

    static List<Chart> meters(List<MeasuredCase> cases) {
        return CaseCharts.rows("Cost of a call", "ns, less is faster", cases, row -> row.secondsPerCall() * 1e9);
    }

    private static List<Chart> perCamera(List<MeasuredCase> cases) {
        Function<MeasuredCase, String> names = Cases.names(cases, "batch");
        List<Chart.Series> lines = Cases.grouped(cases, row -> Cases.apartFrom(row, "batch")).stream()
                .map(line -> new Chart.Series(
                        names.apply(line.get(0)),
                        points(
                                line,
                                row -> row.number("batch"),
                                row -> 1e3 * row.measurement().unit().toCost(requireNonNull(row.perCamera(50))))))
                .toList();
        return Chart.lines(
                "Time for each camera against batch",
                Chart.Axis.fitting("batch [cameras]", cases.stream().mapToDouble(row -> row.number("batch"))),
                Chart.Axis.linear("p50 for each camera [ms]"),
                lines,
                "");
    }

    private static Chart histogram(ParityTimes times) {
        double from = times.from();
        double width = (times.to() - from) / ParityTimes.BINS;
        List<Chart.Series> loops = new ArrayList<>();
        times.comparable().forEach((name, seconds) -> {
            int[] counts = new int[ParityTimes.BINS + 1];
            seconds.forEach(time -> counts[(int) ((time - from) / width)]++);
            loops.add(new Chart.Series(
                    name,
                    IntStream.range(0, counts.length)
                            .mapToObj(bin -> new Chart.Point(from + bin * width, counts[bin]))
                            .toList()));
        });
        return new Chart(
                Chart.Kind.HISTOGRAM,
                "Parity of the " + times.task() + " loops",
                Chart.Axis.linear("time of an epoch [s]"),
                Chart.Axis.linear("runs"),
                loops,
                List.of(),
                "Each loop ran at another time, so a shift may be the machine's drift.");
    }

    private static List<Chart.Point> points(
            List<MeasuredCase> cases, ToDoubleFunction<MeasuredCase> x, ToDoubleFunction<MeasuredCase> y) {
        return cases.stream()
                .map(row -> new Chart.Point(x.applyAsDouble(row), y.applyAsDouble(row)))
                .sorted(Comparator.comparing(Chart.Point::x))
                .toList();
    }
}
