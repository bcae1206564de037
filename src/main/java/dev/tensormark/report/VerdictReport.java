package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.report.content.Footnotes;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.HtmlLayout;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.report.layout.JunitLayout;
import dev.tensormark.report.layout.MarkdownLayout;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Digits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcome of a comparison as text, Markdown, HTML, JSON or JUnit XML. */
public final class VerdictReport {
    /** GitHub refuses a comment of over 65,536 characters. The worst cases come first, so they are never left out. */
    private static final int MARKDOWN_LENGTH = 60_000;

    private final Verdicts verdicts;
    private final Strictness strictness;
    private final Function<CaseId, String> labels;

    /** With {@code strict}, any inconclusive case keeps the gate from passing. */
    public VerdictReport(Verdicts verdicts, boolean strict) {
        this(verdicts, strict ? Strictness.STRICT : Strictness.USUAL);
    }

    public VerdictReport(Verdicts verdicts, Strictness strictness) {
        this.verdicts = verdicts;
        this.strictness = strictness;
        labels = CaseId.labels(
                Stream.concat(verdicts.cases().stream().map(CaseVerdict::id), verdicts.notMeasured().stream())
                        .toList());
    }

    public boolean isUndecided() {
        return strictness.isUndecided(verdicts);
    }

    public String toText() {
        List<String> heading = new ArrayList<>(heading());
        heading.addAll(
                1,
                verdicts.warnings().stream()
                        .filter(warning -> warning.startsWith(Verdicts.NO_BASELINE))
                        .toList());
        return TextLayout.document(heading, tables(worstFirst()));
    }

    public String toMarkdown() {
        List<CaseVerdict> all = worstFirst();
        for (int shown = all.size(); ; shown /= 2) {
            List<String> heading = new ArrayList<>(heading());
            verdicts.warnings().forEach(warning -> heading.add("Warning: " + warning));
            if (shown < all.size()) {
                heading.add(
                        "The worst " + shown + " of " + all.size() + " cases are shown. The other formats have all.");
            }
            String markdown = MarkdownLayout.document("Benchmark gate", heading, tables(all.subList(0, shown)));
            if (markdown.length() <= MARKDOWN_LENGTH || shown <= 1) {
                return markdown;
            }
        }
    }

    public String toHtml() {
        List<CaseVerdict> cases = worstFirst();
        List<String> lines = new ArrayList<>(heading());
        List<String> alarms = verdicts.fail() || readsAsUndecided() ? List.of(lines.remove(0)) : List.of();
        verdicts.warnings().forEach(warning -> lines.add("Warning: " + warning));
        return HtmlLayout.document(
                "Benchmark gate",
                List.of(
                        new HtmlLayout.Section(
                                "Verdicts", alarms, lines, RatioCharts.of(cases, labels), tables(cases, List.of())),
                        new Causes(cases, labels).section(),
                        new HtmlLayout.Section("Evidence", PairCharts.of(cases, labels), List.of())));
    }

    public String toJson() {
        return JsonLayout.document(verdicts);
    }

    public String toJunit() {
        return JunitLayout.document(verdicts, strictness);
    }

    /** Writes the JSON, Markdown, HTML and JUnit forms. */
    public void writeInto(Path folder) throws IOException {
        AtomicFiles.write(folder.resolve(Verdicts.FILE_NAME), toJson());
        AtomicFiles.write(folder.resolve("verdicts.md"), toMarkdown());
        AtomicFiles.write(folder.resolve("verdicts.html"), toHtml());
        AtomicFiles.write(folder.resolve("verdicts.xml"), toJunit());
    }

    private List<CaseVerdict> worstFirst() {
        return verdicts.cases().stream()
                .sorted(Comparator.comparing((CaseVerdict one) -> !one.fails())
                        .thenComparing(CaseVerdict::verdict)
                        .thenComparing(one -> !Strictness.USUAL.holdsBack(one))
                        .thenComparingDouble(one -> one.verdict() == Verdict.REGRESSED
                                ? -requireNonNullElse(one.estimate().ratio(), Double.MAX_VALUE)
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
                .filter(one -> !one.brokenBudgets().isEmpty())
                .count();
        if (overBudget > 0) {
            counts.add(0, overBudget + " with a broken budget");
        }
        if (!verdicts.notMeasured().isEmpty()) {
            counts.add(verdicts.notMeasured().size() + " not measured");
        }
        List<String> lines =
                new ArrayList<>(List.of(outcome() + ": " + (counts.isEmpty() ? "no cases" : String.join(", ", counts))
                        + "." + (verdicts.shard() == null ? "" : " Shard " + verdicts.shard() + ".")));
        long held =
                verdicts.cases().stream().filter(Strictness.USUAL::holdsBack).count();
        if (held > 0 && !verdicts.fail()) {
            lines.add("Not cleared: " + held + (held == 1 ? " case looks" : " cases look")
                    + " slower than the threshold, never got warm, or had no figure.");
        }
        lines.addAll(verdicts.unchecked().all());
        lines.addAll(List.of("Base: " + verdicts.baseSource(), "New: " + verdicts.newSource()));
        return lines;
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

    private List<Table> tables(List<CaseVerdict> cases) {
        return tables(cases, new Causes(cases, labels).tables(Causes.FEW));
    }

    private List<Table> tables(List<CaseVerdict> cases, List<Table> causes) {
        Footnotes notes = new Footnotes();
        TableBuilder<CaseVerdict> main = new TableBuilder<>(
                        "Change in cost (above zero is slower in every mode)", cases)
                .text(
                        "Verdict",
                        one -> Changes.verdict(one) + (one.brokenBudgets().isEmpty() ? "" : ", broken budget"))
                .text("Case", one -> labels.apply(one.id()))
                .textOrNote("Mode", one -> one.id().mode())
                .textIfVaried("Threads", one -> TimingColumns.callers(one.id()))
                .number("Base", one -> one.estimate().baseScore())
                .number("New", one -> one.estimate().newScore())
                .text("Unit", one -> requireNonNullElse(one.estimate().unit(), ""))
                .rightAligned("Change", one -> Changes.percent(one.estimate().ratio()))
                .text("Interval", Changes::interval)
                .text("From", one -> requireNonNullElse(one.estimate().basis(), ""))
                .textOrNote("Threshold", one -> Digits.plain(100 * one.threshold(), 4) + "%")
                .text(
                        "Notes",
                        one -> Stream.concat(one.brokenBudgets().stream(), one.notes().stream())
                                .map(notes::mark)
                                .collect(joining(" ")));
        notes.addTo(main);
        List<Table> tables = new ArrayList<>(List.of(main.build()));
        tables.addAll(causes);
        Views.ALL.forEach(view -> tables.addAll(view.verdictTables(
                verdicts, cases.stream().filter(one -> view.has(one.id())).toList())));
        tables.add(secondaryMetrics(cases));
        tables.add(new TableBuilder<>(
                        "Not measured, since they reach nothing that changed",
                        List.copyOf(verdicts.notMeasured().stream()
                                .collect(Collectors.groupingBy(CaseId::benchmark, TreeMap::new, Collectors.toList()))
                                .values()))
                .text("Benchmark", ids -> ids.get(0).shortName())
                .rightAligned("Cases", ids -> String.valueOf(ids.size()))
                .build());
        tables.removeIf(table -> table.rowCount() == 0);
        return tables;
    }

    private Table secondaryMetrics(List<CaseVerdict> cases) {
        record Row(CaseId id, String name, CaseVerdict.Secondary scores) {}

        List<Row> rows = new ArrayList<>();
        cases.forEach(one -> one.secondary().forEach((name, scores) -> rows.add(new Row(one.id(), name, scores))));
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
