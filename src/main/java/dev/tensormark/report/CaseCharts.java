package dev.tensormark.report;

import static java.util.Objects.requireNonNull;

import dev.tensormark.report.content.Chart;
import dev.tensormark.result.Histogram;
import dev.tensormark.stats.Percentiles;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Charts that fit any JMH benchmark. */
public final class CaseCharts {
    private static final List<Integer> CURVE_PERCENTS = List.of(1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 98, 99);

    private CaseCharts() {}

    static List<Chart> of(List<MeasuredCase> cases) {
        List<Chart> charts = new ArrayList<>();
        for (List<MeasuredCase> rows : Cases.grouped(cases, CaseCharts::scale)) {
            MeasuredCase first = rows.get(0);
            String title = StringUtils.substringBefore(first.id().shortName(), '.') + ", "
                    + first.id().mode() + " mode";
            charts.addAll(latencies(title, rows));
            charts.addAll(rows(title, unitOf(first), rows, row -> row.primary().score()));
        }
        return charts;
    }

    /** Equal for cases whose scores can share an axis. */
    public static Object scale(MeasuredCase row) {
        return List.of(row.id().className(), row.id().mode(), row.primary().unit());
    }

    static String unitOf(MeasuredCase row) {
        return row.primary().unit() + (row.measurement().unit().isRate() ? ", more is faster" : ", less is faster");
    }

    /** A row for each case, with its forks' range. The value must be proportional to the score, or to its inverse. */
    public static List<Chart> rows(
            String title, String unit, List<MeasuredCase> cases, ToDoubleFunction<MeasuredCase> value) {
        Function<MeasuredCase, String> names = Cases.names(cases);
        List<MeasuredCase> drawable = cases.stream()
                .filter(row -> row.hasExactScore() && Double.isFinite(value.applyAsDouble(row)))
                .toList();
        List<Chart> charts = new ArrayList<>();
        for (List<MeasuredCase> part : Chart.parts(drawable, Chart.MAX_ROWS)) {
            List<Chart.Point> points = IntStream.range(0, part.size())
                    .mapToObj(index -> point(part.get(index), index, value))
                    .toList();
            charts.add(new Chart(
                    Chart.Kind.ROWS,
                    title,
                    Chart.Axis.fitting(unit, part.stream().mapToDouble(value)),
                    new Chart.Axis("", false, part.stream().map(names).toList()),
                    List.of(new Chart.Series("mean", points)),
                    List.of(),
                    points.stream().anyMatch(point -> point.low() != null)
                            ? "A bar reaches from the lowest fork to the highest."
                            : ""));
        }
        return charts;
    }

    /** The distribution of single calls, for those of the cases that sampled them. All must have one unit. */
    public static List<Chart> latencies(String title, List<MeasuredCase> cases) {
        List<MeasuredCase> sampled =
                cases.stream().filter(row -> row.latency() != null).toList();
        if (sampled.isEmpty()) {
            return List.of();
        }
        Function<MeasuredCase, String> names = Cases.names(sampled);
        List<Chart.Series> curves = sampled.stream()
                .map(row -> new Chart.Series(
                        names.apply(row), curve(requireNonNull(row.measurement().calls()))))
                .filter(curve -> !curve.points().isEmpty())
                .toList();
        return Chart.lines(
                title + ": latency distribution",
                Chart.Axis.fitting(
                        "time of a call ["
                                + StringUtils.substringBefore(
                                        sampled.get(0).primary().unit(), '/') + "]",
                        curves.stream()
                                .flatMap(curve -> curve.points().stream())
                                .mapToDouble(Chart.Point::x)),
                Chart.Axis.linear("calls done by then [%]"),
                curves,
                "A curve ends at p99, or at the last percentile that its samples support.");
    }

    private static List<Chart.Point> curve(Histogram calls) {
        double[] values = calls.values();
        long[] counts = calls.counts();
        long total = calls.total();
        return CURVE_PERCENTS.stream()
                .filter(percent -> total >= Percentiles.samplesNeeded(Math.max(50, percent)))
                .map(percent -> new Chart.Point(Percentiles.of(percent, values, counts), percent))
                .toList();
    }

    private static Chart.Point point(MeasuredCase row, int index, ToDoubleFunction<MeasuredCase> value) {
        if (row.primary().forkMeans().size() < 2) {
            return new Chart.Point(value.applyAsDouble(row), index);
        }
        DoubleSummaryStatistics forks = row.forks().stream().mapToDouble(value).summaryStatistics();
        return new Chart.Point(value.applyAsDouble(row), index, forks.getMin(), forks.getMax());
    }
}
