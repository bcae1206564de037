package dev.tensormark.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.ShellWords;
import dev.tensormark.report.content.Chart;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Changes;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Shifts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * One case through several runs.
 *
 * @param runs all of the history's, some of which may lack the case
 * @param rows one for each run that measured it, in their order
 */
record Timeline(String label, List<RunSequence.Run> runs, List<Row> rows) {
    record Row(int run, MeasuredCase measured) {
        double cost() {
            return measured.measurement().unit().toCost(measured.primary().score());
        }
    }

    /**
     * A lasting change of level. Scores are in the unit of the case's first run.
     *
     * @param ratio of the costs, so above 1 is slower in every mode
     * @param alsoChanged what else may be the cause
     * @param bisect the command that finds the commit; null without two commits
     */
    record Shift(
            @JsonUnwrapped CaseId id,
            @JsonIgnore String label,
            double ratio,
            double scoreBefore,
            double scoreAfter,
            String unit,
            String sourceBefore,
            String sourceAfter,
            @Nullable String commitBefore,
            @Nullable String commitAfter,
            List<String> alsoChanged,
            @Nullable String bisect) {}

    List<Shift> shifts() {
        return levels().stream()
                .map(found -> {
                    Row before = rows.get(found.at() - 1);
                    Row after = rows.get(found.at());
                    return new Shift(
                            id(),
                            label,
                            found.ratio(),
                            score(found.before()),
                            score(found.after()),
                            rows.get(0).measured.primary().unit(),
                            before.measured.source(),
                            after.measured.source(),
                            commit(before),
                            commit(after),
                            changes(before, after),
                            bisect(commit(before), commit(after)));
                })
                .toList();
    }

    /** One run makes no shift, but the newest may be the first of one. */
    Optional<String> newestStandsOut() {
        Row last = rows.get(rows.size() - 1);
        return last.run < runs.size() - 1
                ? Optional.empty()
                : Shifts.standOutOfTheLast(rows.stream().mapToDouble(Row::cost).toArray()).stream()
                        .mapToObj(ratio -> label + " stands out in the newest run, " + last.measured.source()
                                + ", where its time changed by " + Changes.percent(ratio)
                                + ". The next run will show whether that lasts.")
                        .findFirst();
    }

    Chart chart(Chart.Axis x, String note) {
        List<Chart.Point> points = new ArrayList<>();
        List<Chart.Mark> marks = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            Row before = rows.get(Math.max(0, i - 1));
            String commit = commit(row);
            points.add(new Chart.Point(
                    row.run,
                    score(row.cost()),
                    null,
                    null,
                    commit == null ? null : "commit " + RunSummary.brief(commit),
                    failedBetween(before.run, row.run)));
            changes(before, row).forEach(change -> marks.add(new Chart.Mark(row.run - 0.5, change)));
        }
        levels().forEach(shift ->
                marks.add(new Chart.Mark(rows.get(shift.at()).run - 0.5, "time " + Changes.percent(shift.ratio()))));
        return new Chart(
                Chart.Kind.LINES,
                label + ", " + Cases.mode(id()),
                x,
                Chart.Axis.linear(CaseCharts.unitOf(rows.get(0).measured)),
                List.of(new Chart.Series("score", points)),
                marks,
                note);
    }

    private CaseId id() {
        return rows.get(0).measured.id().withoutAutos();
    }

    private List<Shifts.Shift> levels() {
        return Shifts.in(rows.stream().mapToDouble(Row::cost).toArray());
    }

    private double score(double cost) {
        return rows.get(0).measured.measurement().unit().fromCost(cost);
    }

    /** JMH leaves a failed case out of its file. A run folder that never planned the case is no gap. */
    private boolean failedBetween(int earlier, int later) {
        return IntStream.range(earlier + 1, later)
                .mapToObj(runs::get)
                .anyMatch(run -> run.first().run() == null || run.planned().contains(id()));
    }

    /** A case names a model or data set by its path, and the file there may have been replaced. */
    private List<String> changes(Row before, Row after) {
        List<String> changes = new ArrayList<>();
        for (Function<Row, @Nullable String> item :
                List.<Function<Row, @Nullable String>>of(this::hardware, this::jvm)) {
            if (item.apply(before) != null
                    && item.apply(after) != null
                    && !Objects.equals(item.apply(before), item.apply(after))) {
                changes.add("now " + item.apply(after));
            }
        }
        if (after.measured.facts().entrySet().stream()
                .anyMatch(fact -> fact.getKey().endsWith("Sha256")
                        && !fact.getValue()
                                .equals(before.measured.facts().getOrDefault(fact.getKey(), fact.getValue())))) {
            changes.add("another file");
        }
        return changes;
    }

    private @Nullable String hardware(Row row) {
        RunRecord run = runs.get(row.run).first().run();
        return run == null ? null : RunSummary.hardware(run.environment());
    }

    private @Nullable String jvm(Row row) {
        RunRecord run = runs.get(row.run).first().run();
        return run == null
                ? row.measured.measurement().conditions().get("JVM")
                : run.environment().jvm();
    }

    private @Nullable String commit(Row row) {
        return runs.get(row.run).commit();
    }

    private @Nullable String bisect(@Nullable String good, @Nullable String bad) {
        List<String> ends = Stream.of(good, bad)
                .filter(Objects::nonNull)
                .map(commit -> ShellWords.quote(RunSummary.brief(Strings.CS.removeEnd(commit, "-dirty"))))
                .distinct()
                .toList();
        Map<String, String> params = new TreeMap<>(id().params());
        // -p would cut such a value in two.
        params.values().removeIf(value -> value.contains(","));
        return ends.size() < 2
                ? null
                : ("bisect " + ShellWords.quote(ShellWords.pattern(id().shortName()) + "$") + " --good " + ends.get(0)
                                + " --bad " + ends.get(1) + " " + ShellWords.options(params))
                        .strip();
    }
}
