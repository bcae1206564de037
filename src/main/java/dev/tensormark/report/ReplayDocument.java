package dev.tensormark.report;

import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@code replay} says of one recording: its verdicts, and the pairs of forks behind them.
 *
 * @param dropped the pairs at the start that proved not to be warm
 */
public record ReplayDocument(String file, List<CaseVerdict> verdicts, List<ForkPair> dropped, List<ForkPair> counted)
        implements Document {
    private record Row(int number, ForkPair pair) {}

    @Override
    public List<Section> summary() {
        Function<CaseId, String> labels =
                CaseId.labels(verdicts.stream().map(CaseVerdict::id).toList());
        List<String> lines = new ArrayList<>();
        for (CaseVerdict verdict : verdicts) {
            lines.add(
                    (labels.apply(verdict.id()) + ": " + Changes.verdict(verdict) + " " + Changes.withInterval(verdict))
                                    .strip()
                            + ".");
            lines.addAll(verdict.notes());
        }
        return List.of(Section.of(file, lines, List.of(pairs())));
    }

    private Table pairs() {
        List<ForkPair> all = Stream.concat(dropped.stream(), counted.stream()).toList();
        List<Row> rows = IntStream.range(0, all.size())
                .mapToObj(i -> new Row(i + 1, all.get(i)))
                .toList();
        return new TableBuilder<>("Pairs of forks", rows)
                .rightAligned("Pair", Row::number)
                .rightAligned("Change", row -> Changes.percent(row.pair.ratio()))
                .rightAligned(
                        "Warm-up", row -> ofBoth(row, fork -> fork.warmUp().seconds()))
                .rightAligned("Timed", row -> ofBoth(row, ForkResult::seconds))
                .rightAligned("Compiling", row -> ofBoth(row, ForkResult::compileSeconds))
                .rightAligned("GC pauses", row -> ofBoth(row, ForkResult::pausedSeconds))
                .rightAligned("Other load", row -> {
                    Load load = row.pair.log().load();
                    return load == null ? null : Math.round(100 * load.taken()) + "%";
                })
                .text("Remark", row -> row.number <= dropped.size() ? "dropped" : row.pair.wasWarm() ? "" : "not warm")
                .note(
                        "Times are in seconds, as base / new. Compiling and GC pauses are those while the fork was timed.")
                .build();
    }

    private static String ofBoth(Row row, ToDoubleFunction<ForkResult> seconds) {
        return String.format(
                Locale.ROOT,
                "%.2f / %.2f",
                seconds.applyAsDouble(row.pair.base()),
                seconds.applyAsDouble(row.pair.next()));
    }
}
