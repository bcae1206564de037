package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.result.Verdicts;
import dev.tensormark.workload.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The tables of the training benchmark. */
final class TrainingTables {
    private static final Pattern VARIED_LOOP = Pattern.compile("loop=(\\S+) in ");

    private TrainingTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows = cases.stream()
                .sorted(Comparator.comparing(MeasuredCase::source)
                        .thenComparing(row -> row.param("task"), Comparator.reverseOrder()))
                .toList();
        TableBuilder<MeasuredCase> table = new TableBuilder<>("Training: mean time of an epoch", rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textIfVaried("Mode", row -> row.id().mode())
                .text("Task", row -> row.param("task"))
                .textOrNote("Data", row -> data(row.id()))
                .text("Loop", row -> row.param("loop"))
                .rightAligned("Batch", row -> row.inUse("batch"))
                .rightAligned("Epochs", row -> row.param("epochs"))
                .rightAligned(
                        "Runs",
                        row -> row.measurement().shots().isEmpty()
                                ? ""
                                : String.valueOf(row.measurement().shots().size()))
                .textOrNote("Threads", row -> row.inUse("threads"))
                .number("s/epoch", TrainingTables::secondsAnEpoch)
                .note(
                        "A trainer's overhead is far smaller than the drift between these rows. Measure it in pairs: ab Training --vary loop=vanilla,trainer");
        TimingColumns.addSpread(table);
        return List.of(table.build());
    }

    static double secondsAnEpoch(MeasuredCase row) {
        return row.secondsPerCall() / row.number("epochs");
    }

    /** The cases of {@code ab --vary loop=A,B} as the time that B adds to an epoch. It has no rows for other comparisons. */
    static Table overhead(Verdicts verdicts, List<CaseVerdict> cases) {
        Matcher base = VARIED_LOOP.matcher(verdicts.baseSource());
        Matcher next = VARIED_LOOP.matcher(verdicts.newSource());
        if (!base.lookingAt() || !next.lookingAt()) {
            return new TableBuilder<>("", List.of()).build();
        }
        List<CaseVerdict> rows = cases.stream()
                .filter(one -> Workload.TRAINING.has(one.id()) && one.estimate().low() != null)
                .toList();
        return new TableBuilder<>(
                        "Training: overhead of " + next.group(1) + " over " + base.group(1) + ", in seconds an epoch",
                        rows)
                .text("Task", one -> one.id().params().getOrDefault("task", ""))
                .textOrNote("Data", one -> data(one.id()))
                .textOrNote("Batch", one -> one.id().params().getOrDefault("batch", ""))
                .textOrNote("Epochs", one -> one.id().params().getOrDefault("epochs", ""))
                .textOrNote("Threads", one -> one.id().params().getOrDefault("threads", ""))
                .number(base.group(1), one -> epochOf(one, one.estimate().baseScore()))
                .number(next.group(1), one -> epochOf(one, one.estimate().newScore()))
                .rightAligned(
                        "Overhead",
                        one -> added(one, one.estimate().ratio()) + " ("
                                + added(one, one.estimate().low()) + " to "
                                + added(one, one.estimate().high()) + ")")
                .rightAligned("In percent", VerdictReport::change)
                .build();
    }

    private static double epochOf(CaseVerdict one, @Nullable Double score) {
        double epochs = NumberUtils.toDouble(one.id().params().get("epochs"), Double.NaN);
        return ScoreUnit.parse(requireNonNullElse(one.estimate().unit(), ""))
                .map(unit -> unit.toCost(requireNonNullElse(score, Double.NaN)) / epochs)
                .orElse(Double.NaN);
    }

    private static String added(CaseVerdict one, @Nullable Double ratio) {
        return String.format(
                Locale.ROOT,
                "%+.5f",
                epochOf(one, one.estimate().baseScore()) * (requireNonNullElse(ratio, Double.NaN) - 1));
    }

    private static String data(CaseId id) {
        return "mnist".equals(id.params().get("task")) ? id.params().getOrDefault("mnistDir", "") : Values.GENERATED;
    }
}
