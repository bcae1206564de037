package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.report.content.Comment;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TestSuite;
import dev.tensormark.report.layout.FileSet;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The outcome of a comparison, with the worst cases first. It arranges the parts for a terminal, a comment and a page. */
public final class VerdictDocument implements Document {

    public static final List<Format> FORMATS =
            List.of(Format.TEXT, Format.MARKDOWN, Format.JSON, Format.JUNIT, Format.HTML);
    public static final FileSet FILES =
            new FileSet("verdicts", List.of(Format.JSON, Format.MARKDOWN, Format.HTML, Format.JUNIT));

    /** The key of the line in a commit's message that accepts a change. */
    public static final String TRAILER = "Benchmark-Accept";

    private final Verdicts verdicts;
    private final Strictness strictness;
    private final Function<CaseId, String> labels;
    private final VerdictHeading heading;
    private final VerdictTables tables;

    public VerdictDocument(Verdicts verdicts, Strictness strictness) {
        this.verdicts = verdicts;
        this.strictness = strictness;
        labels = CaseId.labels(verdicts.ids());
        heading = new VerdictHeading(verdicts, strictness);
        tables = new VerdictTables(verdicts, labels);
    }

    public boolean isUndecided() {
        return strictness.isUndecided(verdicts);
    }

    @Override
    public String title() {
        return "Benchmark gate";
    }

    /** It has only the warnings about the baseline, since a terminal shows the others on standard error. */
    @Override
    public List<Section> summary() {
        List<CaseVerdict> cases = worstFirst();
        List<String> lines = joined(
                List.of(heading.answer()),
                verdicts.warnings().stream()
                        .filter(warning -> warning.startsWith(Verdicts.NO_BASELINE))
                        .toList(),
                heading.qualifications(),
                heading.sides());
        List<Table> causes = new Causes(cases, labels).tables(Causes.FEW);
        return List.of(
                Section.of("Verdicts", lines, tables.all(cases, causes, LeftOutTables.FEW))
                        .pruned(),
                advice(cases));
    }

    /** Halves the number of cases that it shows until it fits. */
    @Override
    public Comment comment(Predicate<Comment> fits) {
        List<CaseVerdict> all = worstFirst();
        for (int shown = all.size(); ; shown /= 2) {
            Comment draft = comment(all, shown);
            if (shown <= 1 || fits.test(draft)) {
                return draft;
            }
        }
    }

    /** The answer and the cases that need a decision come first, and all else is folded away. */
    private Comment comment(List<CaseVerdict> all, int shown) {
        Map<Boolean, List<CaseVerdict>> open = all.stream()
                .limit(shown)
                .collect(Collectors.partitioningBy(verdict -> verdict.fails() || strictness.holdsBack(verdict)));
        List<CaseVerdict> urgent = requireNonNull(open.get(true));
        List<CaseVerdict> others = requireNonNull(open.get(false));
        List<String> lines = joined(
                heading.qualifications(),
                heading.warnings(),
                shown == all.size()
                        ? List.of()
                        : List.of("The worst " + shown + " of " + all.size()
                                + " cases are shown. The other formats have all."));
        List<Table> first = joined(
                List.of(tables.changes("Cases that need a decision", urgent)),
                new Causes(urgent, labels).tables(Causes.FEW),
                List.of(LeftOutTables.notCovered(verdicts.selected(), LeftOutTables.FEW)));
        List<Table> rest = joined(
                List.of(tables.changes(VerdictTables.CHANGES, others)),
                new Causes(others, labels).tables(Causes.FEW),
                tables.details(all.subList(0, shown), LeftOutTables.FEW));
        String fold = others.isEmpty()
                ? "What was compared"
                : others.size() + (urgent.isEmpty() ? "" : " other") + (others.size() == 1 ? " case" : " cases");
        return new Comment(
                title() + ". " + heading.answer(),
                List.of(Section.of("", lines, first).pruned(), advice(all)),
                List.of(Section.of(fold, joined(heading.sides(), heading.addedOptions()), rest)
                        .pruned()));
    }

    @Override
    public List<Section> page() {
        List<CaseVerdict> cases = worstFirst();
        return List.of(
                Section.ofAnswer(
                        "Verdicts",
                        verdicts.fail() || heading.readsAsUndecided(),
                        joined(
                                List.of(heading.answer()),
                                heading.qualifications(),
                                heading.sides(),
                                heading.warnings()),
                        RatioCharts.of(cases, labels),
                        tables.all(cases, List.of(), Integer.MAX_VALUE)),
                new Causes(cases, labels).section(),
                new Section(
                        "Evidence",
                        List.of(),
                        heading.addedOptions(),
                        PairCharts.of(cases, labels),
                        List.of(),
                        List.of()));
    }

    @Override
    public Object data() {
        return verdicts;
    }

    @Override
    public TestSuite tests() {
        return VerdictTestSuite.of(verdicts, strictness);
    }

    private Section advice(List<CaseVerdict> cases) {
        return Section.of("", VerdictAdvice.of(verdicts, cases), List.of());
    }

    private List<CaseVerdict> worstFirst() {
        return verdicts.cases().stream()
                .sorted(Comparator.comparing((CaseVerdict verdict) -> !verdict.fails())
                        .thenComparing(CaseVerdict::verdict)
                        .thenComparing(verdict -> !Strictness.SUSPECTS_ONLY.holdsBack(verdict))
                        .thenComparingDouble(verdict -> verdict.verdict() == Verdict.REGRESSED
                                ? -requireNonNullElse(verdict.estimate().ratio(), Double.MAX_VALUE)
                                : 0))
                .toList();
    }

    @SafeVarargs
    private static <T> List<T> joined(List<T>... parts) {
        List<T> all = new ArrayList<>();
        for (List<T> part : parts) {
            all.addAll(part);
        }
        return all;
    }
}
