package dev.tensormark.report.view;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.report.CaseCharts;
import dev.tensormark.report.Cases;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.TimingColumns;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** The tables of the benchmarks that check an answer of {@code capacity}. Each title says what one operation is. */
public final class CapacityCheckView implements View {

    private static final Map<String, String> TITLES = Map.of(
            "dev.tensormark.bench.CameraCapacityBenchmark", "Time until the last camera has its result",
            "dev.tensormark.bench.CameraBoxBenchmark",
                    "Time for all cameras' work of one period, a second's at most, with no pauses",
            "dev.tensormark.bench.SharedModelBenchmark", "Time of a lone request, from its text to its answer");

    /** These say how the check is set up, and are of little use in reading its result. */
    private static final Set<String> DETAILS =
            Set.of("reference", "shapes", "periodMillis", "pacedMillis", "budgetMillis");

    @Override
    public String title() {
        return "Capacity check";
    }

    @Override
    public boolean has(CaseId id) {
        return TITLES.containsKey(id.className());
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        return Cases.grouped(cases, CaseCharts::scale).stream()
                .map(rows -> table(rows, severalSources))
                .toList();
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        return List.of();
    }

    /** Its cases have budgets, so their figures are shown beside other workloads too. */
    @Override
    public Brief brief(List<MeasuredCase> cases, List<BudgetResult> budgets, boolean alone) {
        return new Brief(tables(cases, false).stream().map(Table::brief).toList(), List.of(), List.of());
    }

    private static Table table(List<MeasuredCase> rows, boolean severalSources) {
        MeasuredCase first = rows.get(0);
        TableBuilder<MeasuredCase> table = Cases.table(
                        TITLES.get(first.id().className()) + ", in "
                                + Strings.CS.removeEnd(first.primary().unit(), "/op"),
                        rows,
                        severalSources)
                .textIfVaried("Benchmark", row -> row.id().method())
                .rightAligned("Cameras", row -> row.param("cameras"));
        for (String name : first.id().params().keySet()) {
            Consumer<TableBuilder<MeasuredCase>> column =
                    into -> into.text(StringUtils.capitalize(name), row -> InferenceTables.unlessAuto(row, name));
            if (DETAILS.contains(name)
                    && rows.stream().allMatch(row -> row.param(name).equals(first.param(name)))) {
                table.details(column);
            } else if (!name.equals("cameras")) {
                column.accept(table);
            }
        }
        TimingColumns.addScore(table, "Mean");
        TimingColumns.addPercentiles(table);
        TimingColumns.addRatio(table);
        return table.noteIfAny(
                        row -> row.param("periodMillis").equals("0"),
                        "The periods ran back to back, with no pause between them.")
                .build();
    }
}
