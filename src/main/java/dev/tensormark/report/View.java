package dev.tensormark.report;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One workload's part of a report. Views are services, and stand in the order in which they are listed. A case that no
 * view has gets a general table and chart. Unless it says otherwise, a method is given the view's own cases, and at
 * least one.
 */
public interface View {
    /** The heading of its section on the page. */
    String title();

    boolean has(CaseId id);

    List<Table> tables(List<MeasuredCase> cases, boolean severalSources);

    default List<Chart> charts(List<MeasuredCase> cases) {
        return CaseCharts.of(cases);
    }

    /** The questions that the top of the page answers with a fastest setting. */
    List<Fastest.Contest> headline(List<MeasuredCase> cases);

    /**
     * A workload's part of what a run ends with.
     *
     * @param contests rows for the table that all workloads share
     */
    record Brief(List<Table> tables, List<Fastest.Contest> contests, List<String> sentences) {}

    /**
     * By default its first table if it is the run's only workload, and else its headline.
     *
     * @param budgets those of the whole run
     */
    default Brief brief(List<MeasuredCase> cases, List<BudgetResult> budgets, boolean alone) {
        return alone
                ? new Brief(List.of(tables(cases, false).get(0).brief()), List.of(), List.of())
                : new Brief(List.of(), headline(cases), List.of());
    }

    /** Lines that stand out at the top of the page. It is given every case, since others may share its fixture. */
    default List<String> alarms(List<MeasuredCase> all) {
        return List.of();
    }

    /** Further files for a run folder, by name. */
    default Map<String, Supplier<byte[]>> files(List<MeasuredCase> cases) {
        return Map.of();
    }

    /** Further tables for a comparison, which may have none of its cases. */
    default List<Table> verdictTables(Verdicts verdicts, List<CaseVerdict> cases) {
        return List.of();
    }

    /** Whether its tables already sum up this secondary metric. */
    default boolean shows(String metric) {
        return false;
    }

    /** The device that a case needs. */
    default String device(CaseId id) {
        return id.params().getOrDefault("device", "");
    }

    /** Whether its fact with a parameter's name describes the value at length, and so cannot stand for it in a name. */
    default boolean describesAtLength(String parameter) {
        return false;
    }
}
