package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.gate.Budgets;
import dev.tensormark.report.layout.HtmlLayout;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What the page of one or more runs holds: the answers first, then each workload, and the environment last. */
record ReportPage(List<Results> sources, List<MeasuredCase> measured, List<UnmeasuredCase> unmeasured) {
    String toHtml() {
        History history = new History(sources);
        List<Results> current = history.latest();
        Set<String> names = current.stream().map(Results::source).collect(Collectors.toSet());
        List<MeasuredCase> now =
                measured.stream().filter(row -> names.contains(row.source())).toList();
        boolean several = sources.size() > 1;

        List<HtmlLayout.Section> sections = new ArrayList<>();
        sections.add(new HtmlLayout.Section("Shifts", List.of(), List.of(history.shiftTable(measured))));
        sections.add(answers(
                current,
                now,
                unmeasured.stream().filter(row -> names.contains(row.source())).toList()));
        sections.add(new HtmlLayout.Section(
                "Over time",
                history.charts(measured),
                List.of(GeneralTables.unmeasured(current.size() < sources.size() ? unmeasured : List.of(), several))));
        for (View view : Views.ALL) {
            sections.add(new HtmlLayout.Section(
                    view.title(),
                    Views.from(view, now, view::charts),
                    Views.from(view, measured, own -> view.tables(own, several))));
        }
        sections.add(new HtmlLayout.Section(
                "Benchmarks", CaseCharts.of(Views.others(now)), GeneralTables.scores(Views.others(measured), several)));
        sections.add(new HtmlLayout.Section(
                "Profilers", List.of(), List.of(GeneralTables.secondaryMetrics(measured, several))));
        sections.add(new HtmlLayout.Section("Environment", List.of(), List.of(RunSummary.environment(history.runs()))));
        return HtmlLayout.document("Tensormark report", sections);
    }

    private HtmlLayout.Section answers(List<Results> current, List<MeasuredCase> now, List<UnmeasuredCase> missing) {
        List<String> lines = new ArrayList<>();
        if (current.size() < sources.size()) {
            lines.add("The answers and the workloads' charts are for the latest run: "
                    + current.stream().map(Results::source).collect(joining(", "))
                    + ". The tables further down have all " + sources.size() + " sources.");
        }
        lines.addAll(RunSummary.of(current));
        List<Fastest.Contest> contests = new ArrayList<>(Views.gather(now, View::headline));
        contests.addAll(Fastest.others(Views.others(now)));
        boolean several = current.size() > 1;
        return new HtmlLayout.Section(
                "Answers",
                alarms(current, now, missing),
                lines,
                List.of(),
                List.of(Fastest.table(contests, several), GeneralTables.unmeasured(missing, several)));
    }

    private static List<String> alarms(List<Results> current, List<MeasuredCase> now, List<UnmeasuredCase> missing) {
        List<String> alarms = new ArrayList<>();
        long failed = missing.stream()
                .filter(row -> row.record().status() == CaseRecord.Status.FAILED)
                .count();
        if (failed > 0) {
            alarms.add(failed + " of " + (now.size() + missing.size()) + " cases failed.");
        }
        Views.ALL.forEach(view -> alarms.addAll(view.alarms(now)));
        current.forEach(results -> alarms.addAll(Budgets.broken(results)));
        current.forEach(results -> alarms.addAll(Budgets.unchecked(results).all()));
        return alarms;
    }
}
