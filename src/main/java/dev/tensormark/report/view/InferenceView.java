package dev.tensormark.report.view;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Values;
import dev.tensormark.report.CaseCharts;
import dev.tensormark.report.Cases;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.result.CaseId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables, charts and headline of the inference benchmark. */
public final class InferenceView implements View {

    @Override
    public String title() {
        return "Inference";
    }

    /** A text table drops the package, and this name is unlike anyone else's without it. */
    @Override
    public boolean has(CaseId id) {
        return id.shortName().startsWith("MaskInferenceBenchmark.");
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        return InferenceTables.of(cases, severalSources);
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        List<MeasuredCase> calls = InferenceTables.withoutTwins(Cases.ofMethod(cases, "infer"));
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

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        // A wrong output wins nothing.
        List<MeasuredCase> calls = InferenceTables.withoutTwins(Cases.ofMethod(cases, "infer")).stream()
                .filter(row -> InferenceTables.flag(row).isEmpty())
                .toList();
        Function<MeasuredCase, Object> model =
                row -> Cases.apartFrom(row, "engine", "device", "precision", "shapes", "threads", "batch", "options");
        Function<MeasuredCase, String> subject = row -> "Inference (" + InferenceTables.model(row.param("model"))
                + ") at " + InferenceTables.shape(row)
                + (List.of("", Values.AUTO).contains(row.param("inputs")) ? "" : " with " + row.param("inputs"));
        return Stream.of(
                        Fastest.among(
                                calls, model, row -> subject.apply(row) + ": a call", MeasuredCase::secondsPerCall),
                        Fastest.among(
                                        calls,
                                        model,
                                        row -> subject.apply(row)
                                                + (InferenceTables.takesTexts(row) ? ": a text" : ": a camera"),
                                        row -> row.secondsPerCall() / row.number("batch"))
                                .stream()
                                // At batch 1 a camera is a call.
                                .filter(contest -> contest.cases().stream().anyMatch(row -> row.number("batch") != 1))
                                .toList())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<String> alarms(List<MeasuredCase> all) {
        return all.stream().anyMatch(row -> !InferenceTables.flag(row).isEmpty())
                ? List.of("An engine's output holds NaN or differs from the reference. The inference tables say which.")
                : List.of();
    }

    @Override
    public boolean describesAtLength(String parameter) {
        return parameter.equals("inputs");
    }

    private static List<Chart> perCamera(List<MeasuredCase> cases) {
        Function<MeasuredCase, String> names = Cases.names(cases, "batch");
        List<Chart.Series> lines = Cases.grouped(cases, row -> Cases.apartFrom(row, "batch")).stream()
                .map(line -> new Chart.Series(
                        names.apply(line.get(0)),
                        Chart.points(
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
}
