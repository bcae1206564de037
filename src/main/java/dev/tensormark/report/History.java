package dev.tensormark.report;

import dev.tensormark.report.content.Chart;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Several runs in the order of their dates, or as given where a JMH file has none. */
record History(List<Results> runs) {
    History {
        runs = Results.inOrder(runs);
    }

    /** The newest sources that share no case, as the shards of one run do. */
    List<Results> latest() {
        Set<CaseId> seen = new HashSet<>();
        int first = runs.size();
        for (; first > 0; first--) {
            Set<CaseId> planned = runs.get(first - 1).planned().stream()
                    .map(CaseId::withoutAutos)
                    .collect(Collectors.toSet());
            if (planned.stream().anyMatch(seen::contains)) {
                break;
            }
            seen.addAll(planned);
        }
        return runs.subList(first, runs.size());
    }

    /** One for each case that more than one run has. */
    List<Chart> charts(List<MeasuredCase> cases) {
        List<String> sources = runs.stream().map(Results::source).toList();
        Chart.Axis x = new Chart.Axis("run", false, names());
        List<List<MeasuredCase>> repeated = Cases.grouped(
                        cases.stream().filter(MeasuredCase::hasExactScore).toList(),
                        row -> row.id().withoutAutos())
                .stream()
                .filter(rows -> rows.size() > 1)
                .toList();
        Function<CaseId, String> labels = CaseId.labels(
                repeated.stream().map(rows -> rows.get(0).id().withoutAutos()).toList());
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
            CaseId id = first.id().withoutAutos();
            charts.add(new Chart(
                    Chart.Kind.LINES,
                    labels.apply(id) + ", " + Cases.mode(id),
                    x,
                    Chart.Axis.linear(CaseCharts.unitOf(first)),
                    List.of(new Chart.Series("score", points)),
                    Stream.concat(marks.stream(), fileChanges(rows, sources).stream())
                            .toList(),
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

    /** A case names a model or data set by its path, and the file there may have been replaced. */
    private static List<Chart.Mark> fileChanges(List<MeasuredCase> rows, List<String> sources) {
        List<MeasuredCase> inOrder = rows.stream()
                .sorted(Comparator.comparing(row -> sources.indexOf(row.source())))
                .toList();
        return IntStream.range(1, inOrder.size())
                .filter(i -> inOrder.get(i).facts().entrySet().stream()
                        .anyMatch(fact -> fact.getKey().endsWith("Sha256")
                                && !fact.getValue()
                                        .equals(inOrder.get(i - 1)
                                                .facts()
                                                .getOrDefault(fact.getKey(), fact.getValue()))))
                .mapToObj(i -> new Chart.Mark(sources.indexOf(inOrder.get(i).source()) - 0.5, "another file"))
                .toList();
    }

    /** Runs that would get one name are told apart by their paths, less what all of those share. */
    private List<String> names() {
        List<String> usual = runs.stream().map(History::name).toList();
        String shared =
                StringUtils.getCommonPrefix(runs.stream().map(Results::source).toArray(String[]::new));
        int folder = FilenameUtils.indexOfLastSeparator(shared) + 1;
        return Set.copyOf(usual).size() == usual.size()
                ? usual
                : runs.stream()
                        .map(results -> results.source().substring(folder))
                        .toList();
    }

    private static String name(Results results) {
        RunRecord run = results.run();
        return run == null
                ? FilenameUtils.getName(results.source())
                : StringUtils.left(run.started(), "2000-01-01T00:00".length()).replace('T', ' ');
    }
}
