package dev.tensormark.report;

import static java.util.Objects.requireNonNull;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Several runs in the order of their dates, or as given where a JMH file has none. */
record History(List<Results> runs) {
    History {
        if (runs.stream().allMatch(results -> results.run() != null)) {
            runs = runs.stream()
                    .sorted(Comparator.comparing(
                            results -> requireNonNull(results.run()).started()))
                    .toList();
        }
    }

    Results latest() {
        return runs.get(runs.size() - 1);
    }

    /** One for each case that more than one run has. */
    List<Chart> charts(List<MeasuredCase> cases) {
        List<String> sources = runs.stream().map(Results::source).toList();
        Chart.Axis x =
                new Chart.Axis("run", false, runs.stream().map(History::name).toList());
        List<List<MeasuredCase>> repeated =
                Cases.grouped(cases.stream().filter(MeasuredCase::hasExactScore).toList(), MeasuredCase::id).stream()
                        .filter(rows -> rows.size() > 1)
                        .toList();
        Function<CaseId, String> labels =
                CaseId.labels(repeated.stream().map(rows -> rows.get(0).id()).toList());
        String note = runs.stream().anyMatch(results -> results.run() == null)
                ? "A JMH file does not say on what hardware it was measured."
                : "";
        List<Chart.Mark> marks = hardwareChanges();
        List<Chart> charts = new ArrayList<>();
        for (List<MeasuredCase> rows : repeated) {
            MeasuredCase first = rows.get(0);
            List<Chart.Point> points = rows.stream()
                    .map(row -> new Chart.Point(
                            sources.indexOf(row.source()),
                            first.measurement()
                                    .unit()
                                    .fromCost(row.measurement()
                                            .unit()
                                            .toCost(row.primary().score()))))
                    .sorted(Comparator.comparing(Chart.Point::x))
                    .toList();
            CaseId id = first.id();
            charts.add(new Chart(
                    Chart.Kind.LINES,
                    labels.apply(id) + ", " + id.mode() + " mode"
                            + (id.threads() > 1 ? ", " + id.threads() + " threads" : ""),
                    x,
                    Chart.Axis.linear(CaseCharts.unitOf(first)),
                    List.of(new Chart.Series("score", points)),
                    marks,
                    note));
        }
        return charts;
    }

    private List<Chart.Mark> hardwareChanges() {
        List<Chart.Mark> marks = new ArrayList<>();
        String before = null;
        for (int i = 0; i < runs.size(); i++) {
            RunRecord run = runs.get(i).run();
            if (run != null) {
                String hardware = RunSummary.hardware(run.environment());
                if (before != null && !before.equals(hardware)) {
                    marks.add(new Chart.Mark(i - 0.5, "now " + hardware));
                }
                before = hardware;
            }
        }
        return marks;
    }

    private static String name(Results results) {
        RunRecord run = results.run();
        return run == null
                ? FilenameUtils.getName(results.source())
                : StringUtils.left(run.started(), "2000-01-01T00:00".length()).replace('T', ' ');
    }
}
