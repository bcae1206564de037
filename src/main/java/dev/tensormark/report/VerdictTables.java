package dev.tensormark.report;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Digits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of a comparison. */
record VerdictTables(Verdicts verdicts, Function<CaseId, String> labels) {

    static final String CHANGES = "Change from base to new (above zero is worse)";

    /** The verdicts first, then the given causes, and then what was left out, in at most so many rows. */
    List<Table> all(List<CaseVerdict> cases, List<Table> causes, int mostLeftOut) {
        return Stream.of(
                        List.of(changes(CHANGES, cases)),
                        causes,
                        List.of(LeftOutTables.notCovered(verdicts.selected(), mostLeftOut)),
                        details(cases, mostLeftOut))
                .flatMap(List::stream)
                .toList();
    }

    Table changes(String title, List<CaseVerdict> cases) {
        return new TableBuilder<>(title, cases)
                .text(
                        "Verdict",
                        verdict -> Changes.verdict(verdict)
                                + (verdict.brokenBudgets().isEmpty() ? "" : ", broken budget"))
                .text("Case", verdict -> labels.apply(verdict.id()))
                .textOrNote("Mode", verdict -> verdict.id().mode())
                .textIfVaried("Threads", verdict -> TimingColumns.callers(verdict.id()))
                .number("Base", verdict -> verdict.estimate().baseScore())
                .number("New", verdict -> verdict.estimate().newScore())
                .text("Unit", verdict -> verdict.estimate().unit())
                .rightAligned(
                        "Change", verdict -> Changes.percent(verdict.estimate().ratio()))
                .text("Confidence interval", Changes::interval)
                .text("Based on", verdict -> verdict.estimate().basis())
                .textOrNote(
                        "Threshold",
                        verdict ->
                                verdict.threshold() == 0 && verdict.estimate().ratio() == null
                                        ? ""
                                        : Digits.plain(100 * verdict.threshold(), 4) + "%")
                .noteIfAny(
                        verdict -> !verdict.pairs().isEmpty(),
                        "A pair is one fork of the base and one of the new side, timed in alternation.")
                .noteIfAny(
                        verdict -> verdict.id().mode().equals("thrpt")
                                && verdict.estimate().ratio() != null,
                        "Change is about the time for an operation, so a throughput that falls gives a change above zero.")
                .footnotes("Notes", VerdictTables::remarks)
                .build();
    }

    List<Table> details(List<CaseVerdict> cases, int mostLeftOut) {
        List<Table> tables = new ArrayList<>();
        Views.ALL.forEach(view -> tables.addAll(view.verdictTables(
                verdicts,
                cases.stream().filter(verdict -> view.has(verdict.id())).toList())));
        tables.add(secondaryMetrics(cases));
        tables.addAll(LeftOutTables.cases(verdicts.notMeasured(), verdicts.selected(), mostLeftOut));
        return tables;
    }

    static Stream<String> remarks(CaseVerdict verdict) {
        return Stream.concat(verdict.brokenBudgets().stream(), verdict.notes().stream());
    }

    private Table secondaryMetrics(List<CaseVerdict> cases) {
        record Row(CaseId id, String name, CaseVerdict.Secondary scores) {}
        List<Row> rows = new ArrayList<>();
        cases.forEach(verdict ->
                verdict.secondary().forEach((name, scores) -> rows.add(new Row(verdict.id(), name, scores))));
        return new TableBuilder<>("Secondary metrics, which get no verdict", rows)
                .text("Case", row -> labels.apply(row.id))
                .textIfVaried("Mode", row -> row.id.mode())
                .textIfVaried("Threads", row -> TimingColumns.callers(row.id))
                .text("Metric", Row::name)
                .number("Base", row -> row.scores.baseScore())
                .number("New", row -> row.scores.newScore())
                .text("Unit", row -> row.scores.unit())
                .build();
    }
}
