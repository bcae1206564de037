package dev.tensormark.report;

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
import org.jspecify.annotations.Nullable;

/** What {@code replay} says of one recording: its verdicts, and the pairs of forks behind them. */
public record ReplayDocument(String file, List<CaseVerdict> verdicts, List<Pair> pairs) implements Document {
    /** A pair is dropped if later ones show that its warm-up was too short. */
    public record Pair(
            int number,
            double ratio,
            double standardError,
            Fork base,
            Fork next,
            @Nullable Load load,
            boolean warm,
            boolean dropped) {}

    /** In seconds. The compiling and the collector's pauses are those while the fork was timed. */
    public record Fork(double warmUp, double timed, double compiling, double paused) {}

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
        return List.of(Section.of(file, lines, List.of(table())));
    }

    private Table table() {
        return new TableBuilder<>("Pairs of forks", pairs)
                .rightAligned("Pair", Pair::number)
                .rightAligned("Change", pair -> Changes.percent(pair.ratio))
                .rightAligned(
                        "Error",
                        pair -> pair.standardError == 0
                                ? null
                                : String.format(Locale.ROOT, "%.1f%%", 100 * pair.standardError))
                .rightAligned("Warm-up", pair -> ofBoth(pair, Fork::warmUp))
                .rightAligned("Timed", pair -> ofBoth(pair, Fork::timed))
                .rightAligned("Compiling", pair -> ofBoth(pair, Fork::compiling))
                .rightAligned("GC pauses", pair -> ofBoth(pair, Fork::paused))
                .rightAligned(
                        "Other load", pair -> pair.load == null ? null : Math.round(100 * pair.load.taken()) + "%")
                .text("Remark", pair -> pair.dropped ? "dropped" : pair.warm ? "" : "not warm")
                .noteIfAny(
                        pair -> pair.standardError > 0,
                        "Error is the standard error within a pair. If the pairs differ by much more, their JVMs differ.")
                .note(
                        "Times are in seconds, as base / new. Compiling and GC pauses are those while the fork was timed.")
                .build();
    }

    private static String ofBoth(Pair pair, ToDoubleFunction<Fork> seconds) {
        return String.format(
                Locale.ROOT, "%.2f / %.2f", seconds.applyAsDouble(pair.base), seconds.applyAsDouble(pair.next));
    }
}
