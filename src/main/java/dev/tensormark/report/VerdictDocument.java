package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.ShellWords;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.report.content.Comment;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.content.TestSuite;
import dev.tensormark.report.layout.FileSet;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Digits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;

/** The outcome of a comparison, with the worst cases first. */
public final class VerdictDocument implements Document {
    public static final List<Format> FORMATS =
            List.of(Format.TEXT, Format.MARKDOWN, Format.JSON, Format.JUNIT, Format.HTML);
    public static final FileSet FILES =
            new FileSet("verdicts", List.of(Format.JSON, Format.MARKDOWN, Format.HTML, Format.JUNIT));

    /** The key of the line in a commit's message that accepts a change. */
    public static final String TRAILER = "Benchmark-Accept";

    private static final String CHANGES = "Change in cost (above zero is slower in every mode)";
    private static final int MOST_ACCEPTANCES = 20;

    private final Verdicts verdicts;
    private final Strictness strictness;
    private final Function<CaseId, String> labels;

    public VerdictDocument(Verdicts verdicts, Strictness strictness) {
        this.verdicts = verdicts;
        this.strictness = strictness;
        labels = CaseId.labels(verdicts.ids());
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
        List<String> lines = heading();
        lines.addAll(
                1,
                verdicts.warnings().stream()
                        .filter(warning -> warning.startsWith(Verdicts.NO_BASELINE))
                        .toList());
        return Stream.concat(brief(lines, worstFirst()).stream(), Stream.of(Section.of("", howToAccept(), List.of())))
                .toList();
    }

    /** The answer and the cases that need a decision come first, and all else is folded away. */
    @Override
    public Comment comment(Predicate<Comment> fits) {
        List<CaseVerdict> all = worstFirst();
        for (int shown = all.size(); ; shown /= 2) {
            Map<Boolean, List<CaseVerdict>> open = all.stream()
                    .limit(shown)
                    .collect(Collectors.partitioningBy(verdict -> verdict.fails() || strictness.holdsBack(verdict)));
            List<CaseVerdict> urgent = requireNonNull(open.get(true));
            List<CaseVerdict> others = requireNonNull(open.get(false));
            List<String> heading = heading();
            List<String> lines = new ArrayList<>(heading.subList(1, heading.size() - 2));
            verdicts.warnings().forEach(warning -> lines.add("Warning: " + warning));
            if (shown < all.size()) {
                lines.add("The worst " + shown + " of " + all.size() + " cases are shown. The other formats have all.");
            }
            List<Table> first = new ArrayList<>(List.of(changes("Cases that need a decision", urgent)));
            first.addAll(new Causes(urgent, labels).tables(Causes.FEW));
            first.add(LeftOutTables.notCovered(verdicts.selected(), LeftOutTables.FEW));
            List<Table> rest = new ArrayList<>(List.of(changes(CHANGES, others)));
            rest.addAll(new Causes(others, labels).tables(Causes.FEW));
            rest.addAll(details(all.subList(0, shown), LeftOutTables.FEW));
            Comment draft = new Comment(
                    title() + ". " + heading.get(0),
                    List.of(Section.of("", lines, first).pruned(), Section.of("", howToAccept(), List.of())),
                    List.of(Section.of(
                                    others.isEmpty()
                                            ? "What was compared"
                                            : others.size()
                                                    + (urgent.isEmpty() ? "" : " other")
                                                    + (others.size() == 1 ? " case" : " cases"),
                                    heading.subList(heading.size() - 2, heading.size()),
                                    rest)
                            .pruned()));
            if (shown <= 1 || fits.test(draft)) {
                return draft;
            }
        }
    }

    /** A line for each benchmark that regressed or is gone, with a limit that leaves room for the next run's noise. */
    private List<String> howToAccept() {
        Map<String, Double> limits = new LinkedHashMap<>();
        for (CaseVerdict verdict : worstFirst()) {
            if ((verdict.verdict() == Verdict.REGRESSED || CaseReason.isARemoval(verdict.reason()))
                    && verdict.fails()
                    && !CaseReason.isABrokenModel(verdict.reason())
                    && verdict.brokenBudgets().isEmpty()) {
                double ratio = requireNonNullElse(verdict.estimate().ratio(), Double.POSITIVE_INFINITY);
                limits.merge(
                        verdict.id().shortName(),
                        ObjectUtils.median(
                                1.1 * ratio,
                                requireNonNullElse(verdict.estimate().high(), ratio),
                                1.25 * ratio),
                        Math::max);
            }
        }
        List<String> lines = new ArrayList<>();
        limits.entrySet().stream().limit(MOST_ACCEPTANCES).forEach(benchmark -> {
            String text = "\\b" + ShellWords.pattern(benchmark.getKey()) + "$"
                    + (benchmark.getValue() > 100
                            ? ""
                            : " " + 5 * (long) Math.ceil(20 * (benchmark.getValue() - 1)) + "%");
            lines.add(Comment.VERBATIM
                    + (verdicts.isAgainstACommit() ? TRAILER + ": " + text : "--accept " + ShellWords.quote(text)));
        });
        if (!lines.isEmpty()) {
            lines.add(
                    0,
                    "If that is meant, add this to "
                            + (verdicts.isAgainstACommit()
                                    ? "the message of a commit in this change:"
                                    : "the command:"));
        }
        return lines;
    }

    @Override
    public List<Section> page() {
        List<CaseVerdict> cases = worstFirst();
        return List.of(
                Section.ofAnswer(
                        "Verdicts",
                        verdicts.fail() || readsAsUndecided(),
                        headingAndWarnings(),
                        RatioCharts.of(cases, labels),
                        tables(cases, List.of(), Integer.MAX_VALUE)),
                new Causes(cases, labels).section(),
                Section.ofCharts("Evidence", PairCharts.of(cases, labels), List.of()));
    }

    @Override
    public Object data() {
        return verdicts;
    }

    /** What keeps the gate from passing is a failure, and what else is undecided is skipped. */
    @Override
    public TestSuite tests() {
        List<TestSuite.Entry> entries = new ArrayList<>();
        for (CaseVerdict verdict : verdicts.cases()) {
            boolean failed = verdict.fails() || strictness.holdsBack(verdict);
            String message = Stream.concat(
                            Stream.of((Changes.verdict(verdict) + " " + Changes.withInterval(verdict)).strip() + "."),
                            remarks(verdict))
                    .collect(joining(" "));
            entries.add(entry(verdict.id(), message, failed, !failed && verdict.verdict() == Verdict.INCONCLUSIVE));
        }
        verdicts.notMeasured()
                .forEach(id -> entries.add(entry(id, "Not affected: it runs nothing that changed.", false, true)));
        Stream.ofNullable(verdicts.selected())
                .flatMap(selected -> selected.notTimed().stream())
                .forEach(id -> entries.add(entry(id, "Not judged: other cases stood for it.", false, true)));
        for (String sentence : verdicts.unchecked().all()) {
            boolean failed = strictness.binding(verdicts.unchecked()).contains(sentence);
            entries.add(new TestSuite.Entry("Not checked", sentence, sentence, failed, !failed));
        }
        return new TestSuite(entries, String.join(" ", verdicts.warnings()));
    }

    /** It is named by the whole id, so that a case keeps its name in a CI server's history when others come and go. */
    private static TestSuite.Entry entry(CaseId id, String message, boolean failed, boolean skipped) {
        String name = id.method() + " " + id.mode() + (id.threads() > 1 ? " " + id.threads() + " threads " : " ")
                + StringUtils.join(id.params().entrySet(), ' ');
        return new TestSuite.Entry(id.className(), name.strip(), message, failed, skipped);
    }

    private static Stream<String> remarks(CaseVerdict verdict) {
        return Stream.concat(verdict.brokenBudgets().stream(), verdict.notes().stream());
    }

    private List<String> headingAndWarnings() {
        List<String> lines = heading();
        verdicts.warnings().forEach(warning -> lines.add("Warning: " + warning));
        return lines;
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

    private List<String> heading() {
        List<String> counts = new ArrayList<>();
        verdicts.cases().stream()
                .sorted(Comparator.comparing(CaseVerdict::verdict).thenComparing(Changes::verdict))
                .collect(Collectors.groupingBy(Changes::verdict, LinkedHashMap::new, Collectors.counting()))
                .forEach((word, count) -> counts.add(count + " " + word));
        long overBudget = verdicts.cases().stream()
                .filter(verdict -> !verdict.brokenBudgets().isEmpty())
                .count();
        if (overBudget > 0) {
            counts.add(0, overBudget + " with a broken budget");
        }
        counts.addAll(LeftOutTables.counts(verdicts.notMeasured(), verdicts.selected()));
        List<String> lines =
                new ArrayList<>(List.of(outcome() + ": " + (counts.isEmpty() ? "no cases" : String.join(", ", counts))
                        + "." + (verdicts.shard() == null ? "" : " Shard " + verdicts.shard() + ".")));
        if (!verdicts.fail()) {
            notCleared().ifPresent(lines::add);
        }
        if (verdicts.selected() != null
                && !verdicts.cases().isEmpty()
                && verdicts.count(Verdict.ACCEPTED) == 0
                && Strictness.STRICT.conclude(verdicts.outcomes()) == Outcome.Decided.CLEARED) {
            lines.add("Each changed method that a benchmark runs was cleared in the cases where it weighs most.");
        }
        lines.addAll(verdicts.unchecked().all());
        lines.addAll(List.of("Base: " + verdicts.baseSource(), "New: " + verdicts.newSource()));
        return lines;
    }

    private Optional<String> notCleared() {
        long open = verdicts.count(Verdict.INCONCLUSIVE);
        long suspects = verdicts.cases().stream()
                .filter(Strictness.SUSPECTS_ONLY::holdsBack)
                .count();
        if (suspects > 0
                && suspects
                        == verdicts.cases().stream()
                                .filter(one -> CaseReason.OfAnOutput.NOT_CHECKED.equals(one.reason()))
                                .count()) {
            return Optional.of(
                    "Not cleared: " + suspects + (suspects == 1 ? " output was" : " outputs were") + " not checked.");
        }
        if (suspects > 0) {
            return Optional.of("Not cleared: " + suspects + (suspects == 1 ? " case looks" : " cases look")
                    + " slower than the threshold, never got warm, or had no figure.");
        }
        return open > 0 && strictness == Strictness.STRICT
                ? Optional.of("No case looks slower than its threshold, but a slowdown is not ruled out for " + open
                        + ". The notes say what would settle that, and --suspects-only lets it pass.")
                : Optional.empty();
    }

    private String outcome() {
        long undecided = verdicts.count(Verdict.INCONCLUSIVE);
        if (verdicts.fail()) {
            return "Failed";
        }
        if (verdicts.cases().isEmpty() && !verdicts.notMeasured().isEmpty() && !isUndecided()) {
            return "Nothing to measure";
        }
        if (readsAsUndecided()) {
            return "Undecided";
        }
        return undecided == 0
                ? "No regression found"
                : "No regression found, but " + undecided + " of " + compared() + " undecided";
    }

    /** Even where the exit status lets it pass, a comparison that decided no more than half must not read as a pass. */
    private boolean readsAsUndecided() {
        long undecided = verdicts.count(Verdict.INCONCLUSIVE);
        return isUndecided() || (undecided > 0 && 2 * undecided >= compared());
    }

    private long compared() {
        return verdicts.cases().size() - verdicts.count(Verdict.ADDED);
    }

    private List<Section> brief(List<String> lines, List<CaseVerdict> cases) {
        return List.of(Section.of(
                        "Verdicts",
                        lines,
                        tables(cases, new Causes(cases, labels).tables(Causes.FEW), LeftOutTables.FEW))
                .pruned());
    }

    private List<Table> tables(List<CaseVerdict> cases, List<Table> causes, int mostLeftOut) {
        return Stream.of(
                        List.of(changes(CHANGES, cases)),
                        causes,
                        List.of(LeftOutTables.notCovered(verdicts.selected(), mostLeftOut)),
                        details(cases, mostLeftOut))
                .flatMap(List::stream)
                .toList();
    }

    private Table changes(String title, List<CaseVerdict> cases) {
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
                .text("Interval", Changes::interval)
                .text("From", verdict -> verdict.estimate().basis())
                .textOrNote(
                        "Threshold",
                        verdict ->
                                verdict.threshold() == 0 && verdict.estimate().ratio() == null
                                        ? ""
                                        : Digits.plain(100 * verdict.threshold(), 4) + "%")
                .footnotes("Notes", VerdictDocument::remarks)
                .build();
    }

    private List<Table> details(List<CaseVerdict> cases, int mostLeftOut) {
        List<Table> tables = new ArrayList<>();
        Views.ALL.forEach(view -> tables.addAll(view.verdictTables(
                verdicts,
                cases.stream().filter(verdict -> view.has(verdict.id())).toList())));
        tables.add(secondaryMetrics(cases));
        tables.addAll(LeftOutTables.cases(verdicts.notMeasured(), verdicts.selected(), mostLeftOut));
        return tables;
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
