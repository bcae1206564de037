package dev.tensormark.report;

import static java.util.Objects.requireNonNull;

import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Shifts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What became of each case over several runs. */
final class History {
    private static final int MOST_NAMED = 10;

    private final List<RunSequence.Run> runs;
    private final boolean ordered;
    private final List<Results> setAside;
    private final List<MeasuredCase> cases;
    private @Nullable List<Timeline> timelines;

    History(RunSequence sequence, List<MeasuredCase> cases) {
        runs = sequence.runs();
        ordered = sequence.known();
        setAside = sequence.setAside();
        this.cases = cases;
    }

    private List<Results> sources() {
        return runs.stream().flatMap(run -> run.sources().stream()).toList();
    }

    /** Those of the newest run that has results, or all where the order is unknown. */
    List<Results> latest() {
        return !ordered
                ? sources()
                : runs.stream()
                        .filter(run -> !run.planned().isEmpty())
                        .reduce((earlier, later) -> later)
                        .orElse(runs.get(0))
                        .sources();
    }

    /** One for each case that more than one run has, with those that shifted first. */
    List<Chart> charts() {
        Chart.Axis x = new Chart.Axis("run", false, names());
        String note = hasJmhFiles() ? "A JMH file does not say on what hardware it was measured." : "";
        return timelines().stream()
                .sorted(Comparator.comparingDouble(timeline -> -timeline.shifts().stream()
                        .mapToDouble(Timeline.Shift::ratio)
                        .max()
                        .orElse(0)))
                .map(timeline -> timeline.chart(x, note))
                .toList();
    }

    /** The largest slowdown first. */
    List<Timeline.Shift> shifts() {
        return timelines().stream()
                .flatMap(timeline -> timeline.shifts().stream())
                .sorted(Comparator.comparingDouble(Timeline.Shift::ratio).reversed())
                .toList();
    }

    /** What shifted, what is gone and what stands out; empty for a single run. */
    Section section() {
        if (!ordered) {
            return Section.of(
                    "Shifts",
                    List.of(
                            "The order of these runs is unknown, so no shift was looked for. Name them by commit and run this in their repository, number them, or list them oldest first with --in-order."),
                    List.of());
        }
        List<String> alarms = new ArrayList<>(absent());
        setAside.stream()
                .filter(results -> !results.isAGap())
                .forEach(
                        results -> alarms.add(
                                results.source()
                                        + " is left out of the history, since git knows no commit in its name, as happens after a rebase. Rename it, or list all runs oldest first with --in-order."));
        timelines().stream()
                .flatMap(timeline -> timeline.newestStandsOut().stream())
                .limit(MOST_NAMED)
                .forEach(alarms::add);
        List<String> lines = timelines().isEmpty() || !shifts().isEmpty()
                ? List.of()
                : List.of(
                        timelines().stream()
                                        .anyMatch(timeline -> timeline.rows().size() >= Shifts.FEWEST)
                                ? "No shift was found in " + runs.size() + " runs."
                                : "Finding a shift takes " + Shifts.FEWEST + " runs of a case.");
        return new Section("Shifts", alarms, lines, List.of(), List.of(shiftTable()), List.of());
    }

    /** JMH leaves out a case that fails. A run folder says itself what failed, and may have been narrowed on purpose. */
    private List<String> absent() {
        RunSequence.Run newest = runs.get(runs.size() - 1);
        if (newest.first().run() != null || runs.size() < 2) {
            return List.of();
        }
        if (newest.planned().isEmpty()) {
            return List.of("The newest run, " + newest.first().source() + ", has no result.");
        }
        Map<CaseId, String> lastSeen = new LinkedHashMap<>();
        sources().forEach(results -> results.ids().forEach(id -> lastSeen.put(id.withoutAutos(), results.source())));
        Function<CaseId, String> labels = CaseId.labels(lastSeen.keySet());
        lastSeen.keySet().removeAll(newest.planned());
        return Stream.concat(
                        lastSeen.entrySet().stream()
                                .limit(MOST_NAMED)
                                .map(gone -> labels.apply(gone.getKey())
                                        + " is absent from the newest run. It was last in " + gone.getValue() + "."),
                        lastSeen.size() > MOST_NAMED
                                ? Stream.of((lastSeen.size() - MOST_NAMED) + " more cases are absent.")
                                : Stream.empty())
                .toList();
    }

    private Table shiftTable() {
        List<Timeline.Shift> shifts = shifts();
        return new TableBuilder<>("Shifts: lasting changes in the time for an operation (above zero is slower)", shifts)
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
                .build();
    }

    private List<Timeline> timelines() {
        timelines = timelines == null ? findTimelines() : timelines;
        return timelines;
    }

    private List<Timeline> findTimelines() {
        Map<String, Integer> places = new HashMap<>();
        IntStream.range(0, runs.size())
                .forEach(i -> runs.get(i).sources().forEach(results -> places.put(results.source(), i)));
        List<List<MeasuredCase>> repeated = runs.size() < 2 || !ordered
                ? List.of()
                : Cases.grouped(
                                cases.stream()
                                        .filter(row -> row.hasExactScore() && places.containsKey(row.source()))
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
                                .map(row -> new Timeline.Row(requireNonNull(places.get(row.source())), row))
                                .sorted(Comparator.comparingInt(Timeline.Row::run))
                                .toList()))
                .toList();
    }

    private boolean hasJmhFiles() {
        return sources().stream().anyMatch(results -> results.run() == null);
    }

    /** Runs that would get one name are told apart by their paths, less what all of those share. */
    private List<String> names() {
        List<Results> firsts = runs.stream().map(RunSequence.Run::first).toList();
        List<String> usual = firsts.stream().map(History::name).toList();
        String shared =
                StringUtils.getCommonPrefix(firsts.stream().map(Results::source).toArray(String[]::new));
        int folder = FilenameUtils.indexOfLastSeparator(shared) + 1;
        return Set.copyOf(usual).size() == usual.size()
                ? usual
                : firsts.stream()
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
