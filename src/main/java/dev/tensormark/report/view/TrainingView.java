package dev.tensormark.report.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Values;
import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Comparison;
import dev.tensormark.report.Cases;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.TimingColumns;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.reason.BudgetWording;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The tables, charts and headline of the training benchmark. */
public final class TrainingView implements View {

    @Override
    public String title() {
        return "Training";
    }

    @Override
    public boolean has(CaseId id) {
        return id.className().equals("dev.tensormark.bench.TrainingParityBenchmark");
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows =
                Cases.sorted(cases, Comparator.comparing(row -> row.param("task"), Comparator.reverseOrder()));
        TableBuilder<MeasuredCase> table = Cases.table("Training: mean time of an epoch", rows, severalSources)
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Task", row -> row.param("task"))
                .textOrNote("Data", row -> data(row.id()))
                .text("Loop", row -> row.param("loop"))
                .rightAligned("Batch", row -> row.inUse("batch"))
                .rightAligned("Epochs", row -> row.param("epochs"))
                .rightAligned(
                        "Runs", row -> TimingColumns.count(row.measurement().shots()))
                .textOrNote("Threads", row -> row.inUse("threads"))
                .number("s/epoch", TrainingView::secondsAnEpoch)
                .noteIfAny(
                        row -> row.firstRival() == null && row.param("loop").startsWith("trainer"),
                        "A trainer's overhead is far smaller than the noise between rows that were timed separately. Measure it with: run Training --compare loop");
        TimingColumns.addComparison(table, "Overhead", Comparison::asOverhead);
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        return ParityTimes.of(cases).stream()
                .map(times -> histogram(
                        times,
                        cases.stream()
                                .anyMatch(row -> row.firstRival() != null
                                        && row.param("task").equals(times.task()))))
                .toList();
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        return Fastest.among(
                cases,
                row -> Cases.apartFrom(row, "loop", "epochs", "batch", "threads"),
                row -> "An epoch of " + row.param("task"),
                TrainingView::secondsAnEpoch);
    }

    /** The loops are too close for a contest, so each is given as what it adds to the first. */
    @Override
    public Brief brief(List<MeasuredCase> cases, List<BudgetResult> budgets, boolean alone) {
        List<String> lines = new ArrayList<>();
        for (List<MeasuredCase> rows : Cases.grouped(cases, row -> row.param("task"))) {
            Function<MeasuredCase, String> names = Cases.names(rows, "epochs");
            lines.add("An epoch of training on " + rows.get(0).param("task") + " takes "
                    + rows.stream()
                            .filter(row -> row.comparison().isEmpty())
                            .map(row -> Times.format(secondsAnEpoch(row), 3)
                                    + (rows.size() == 1 ? "" : " with " + names.apply(row)))
                            .collect(joining(", and "))
                    + ".");
            rows.forEach(row -> row.comparison()
                    .ifPresent(found -> lines.add("  " + names.apply(row) + " adds " + found.asOverheadInWords() + "."
                            + standing(row.id(), budgets))));
        }
        return new Brief(View.super.brief(cases, budgets, alone).tables(), List.of(), lines);
    }

    private static String standing(CaseId id, List<BudgetResult> budgets) {
        return budgets.stream()
                .flatMap(budget -> budget instanceof BudgetResult.Overhead overhead
                                && overhead.builtIn()
                                && overhead.id().equals(id)
                        ? Stream.of(" " + BudgetWording.standing(overhead))
                        : Stream.empty())
                .collect(joining());
    }

    @Override
    public Map<String, Supplier<byte[]>> files(List<MeasuredCase> cases) {
        return ParityTimes.files(cases);
    }

    static double secondsAnEpoch(MeasuredCase row) {
        return row.secondsPerCall() / row.number("epochs");
    }

    /** The cases of {@code ab --vary loop=A,B} as the time that B adds to an epoch. */
    @Override
    public List<Table> verdictTables(Verdicts verdicts, List<CaseVerdict> cases) {
        List<String> loops = verdicts.valuesOf("loop");
        if (loops.isEmpty()) {
            return List.of();
        }
        List<CaseVerdict> rows = cases.stream()
                .filter(verdict -> verdict.estimate().low() != null)
                .toList();
        return List.of(new TableBuilder<>(
                        "Training: overhead of " + loops.get(1) + " over " + loops.get(0) + ", in seconds an epoch",
                        rows)
                .text("Task", verdict -> verdict.id().params().get("task"))
                .textOrNote("Data", verdict -> data(verdict.id()))
                .textOrNote("Batch", verdict -> verdict.id().params().get("batch"))
                .textOrNote("Epochs", verdict -> verdict.id().params().get("epochs"))
                .textOrNote("Threads", verdict -> verdict.id().params().get("threads"))
                .number(
                        loops.get(0),
                        verdict -> epochOf(verdict, verdict.estimate().baseScore()))
                .number(
                        loops.get(1),
                        verdict -> epochOf(verdict, verdict.estimate().newScore()))
                .rightAligned(
                        "Overhead",
                        verdict -> added(verdict, verdict.estimate().ratio())
                                + (Changes.isTooWide(verdict)
                                        ? ""
                                        : " ("
                                                + added(
                                                        verdict,
                                                        verdict.estimate().low()) + " to "
                                                + added(
                                                        verdict,
                                                        verdict.estimate().high()) + ")"))
                .rightAligned("In percent", Changes::withInterval)
                .build());
    }

    private static double epochOf(CaseVerdict verdict, @Nullable Double score) {
        double epochs = NumberUtils.toDouble(verdict.id().params().get("epochs"), Double.NaN);
        return ScoreUnit.parse(requireNonNullElse(verdict.estimate().unit(), ""))
                .map(unit -> unit.toCost(requireNonNullElse(score, Double.NaN)) / epochs)
                .orElse(Double.NaN);
    }

    private static String added(CaseVerdict verdict, @Nullable Double ratio) {
        return String.format(
                Locale.ROOT,
                "%+.5f",
                epochOf(verdict, verdict.estimate().baseScore()) * (requireNonNullElse(ratio, Double.NaN) - 1));
    }

    private static String data(CaseId id) {
        return "mnist".equals(id.params().get("task")) ? id.params().getOrDefault("mnistDir", "") : Values.GENERATED;
    }

    private static Chart histogram(ParityTimes times, boolean paired) {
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
                paired
                        ? "The loops were timed in alternation, so the machine's drift affects them alike."
                        : "Each loop ran at another time, so a shift may be the machine's drift.");
    }
}
