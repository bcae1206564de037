package dev.tensormark.report.view;

import static java.util.Objects.requireNonNull;

import dev.tensormark.gate.BudgetResult;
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
        boolean sizes = calls.stream()
                        .map(row -> row.param("shape") + row.param("inputs"))
                        .distinct()
                        .count()
                > 1;
        Function<MeasuredCase, String> subject =
                row -> (InferenceTables.isBuiltIn(row.param("model")) ? "the built-in model" : row.param("model"))
                        + (sizes
                                ? " at "
                                        + (InferenceTables.shape(row) + " " + InferenceTables.unlessAuto(row, "inputs"))
                                                .strip()
                                : "");
        return Stream.of(
                        Fastest.among(
                                calls, model, row -> "A call of " + subject.apply(row), MeasuredCase::secondsPerCall),
                        Fastest.among(
                                        calls,
                                        model,
                                        row -> (InferenceTables.takesTexts(row) ? "One text's" : "One camera's")
                                                + " share of a call of " + subject.apply(row),
                                        row -> row.secondsPerCall() / row.number("batch"))
                                .stream()
                                // At batch 1 a camera is a call.
                                .filter(contest -> contest.cases().stream().anyMatch(row -> row.number("batch") != 1))
                                .toList())
                .flatMap(List::stream)
                .toList();
    }

    /** These tables are what the suite is for, so they are shown beside other workloads too. */
    @Override
    public Brief brief(List<MeasuredCase> cases, List<BudgetResult> budgets, boolean alone) {
        // Without calls, the cold starts have the first table.
        List<MeasuredCase> starts =
                Cases.ofMethod(cases, "infer").isEmpty() ? List.of() : Cases.ofMethod(cases, "coldStart");
        return new Brief(
                InferenceTables.brief(cases),
                Fastest.among(
                        InferenceTables.withoutTwins(starts),
                        row -> Cases.apartFrom(row, "engine", "device", "precision"),
                        row -> "Model loading and first call, batch " + row.param("batch"),
                        MeasuredCase::secondsPerCall),
                headline(cases).stream()
                        .filter(contest -> contest.cases().size() > 1)
                        .map(Fastest::sentence)
                        .toList());
    }

    @Override
    public List<String> alarms(List<MeasuredCase> all) {
        return all.stream().anyMatch(row -> !InferenceTables.flag(row).isEmpty())
                ? List.of("An engine's output holds NaN or differs from the reference. The Output column says which.")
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
