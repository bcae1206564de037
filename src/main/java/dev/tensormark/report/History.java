package dev.tensormark.report;

import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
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
        Chart.Axis x = new Chart.Axis("run", false, names());
        String note = hasJmhFiles() ? "A JMH file does not say on what hardware it was measured." : "";
        return timelines(cases).stream()
                .map(timeline -> timeline.chart(x, note))
                .toList();
    }

    /** The largest slowdown first. */
    List<Timeline.Shift> shifts(List<MeasuredCase> cases) {
        return timelines(cases).stream()
                .flatMap(timeline -> timeline.shifts().stream())
                .sorted(Comparator.comparingDouble(Timeline.Shift::ratio).reversed())
                .toList();
    }

    Table shiftTable(List<MeasuredCase> cases) {
        List<Timeline.Shift> shifts = shifts(cases);
        return new TableBuilder<>("Shifts in level (above zero is slower in every mode)", shifts)
                .text("Case", Timeline.Shift::label)
                .textIfVaried("Mode", shift -> shift.id().mode())
                .rightAligned("Change", shift -> Changes.percent(shift.ratio()))
                .number("Before", Timeline.Shift::scoreBefore)
                .number("After", Timeline.Shift::scoreAfter)
                .text("Unit", Timeline.Shift::unit)
                .text("First in", Timeline.Shift::sourceAfter)
                .text(
                        "Commits",
                        shift -> shift.commitBefore() == null || shift.commitAfter() == null
                                ? ""
                                : RunSummary.brief(shift.commitBefore()) + " to "
                                        + RunSummary.brief(shift.commitAfter()))
                .text("Also changed", shift -> String.join("; ", shift.alsoChanged()))
                .text("Find the commit with", Timeline.Shift::bisect)
                .note(
                        "A shift may be placed a run early or late. If bisect finds no change between its commits, give it those of the runs next to them.")
                .noteIfAny(
                        shift -> hasJmhFiles(),
                        "JMH files have no dates, so the runs are in the order of their names, or as given.")
                .build();
    }

    private List<Timeline> timelines(List<MeasuredCase> cases) {
        List<String> sources = runs.stream().map(Results::source).toList();
        List<List<MeasuredCase>> repeated = runs.size() < 2
                ? List.of()
                : Cases.grouped(
                                cases.stream()
                                        .filter(MeasuredCase::hasExactScore)
                                        .toList(),
                                row -> row.id().withoutAutos())
                        .stream()
                        .filter(rows -> rows.size() > 1)
                        .toList();
        Function<CaseId, String> labels = CaseId.labels(
                repeated.stream().map(rows -> rows.get(0).id().withoutAutos()).toList());
        return repeated.stream()
                .map(rows -> new Timeline(
                        labels.apply(rows.get(0).id().withoutAutos()),
                        runs,
                        rows.stream()
                                .map(row -> new Timeline.Row(sources.indexOf(row.source()), row))
                                .sorted(Comparator.comparingInt(Timeline.Row::run))
                                .toList()))
                .toList();
    }

    private boolean hasJmhFiles() {
        return runs.stream().anyMatch(results -> results.run() == null);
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
