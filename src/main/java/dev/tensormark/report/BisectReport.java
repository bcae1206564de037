package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.Values;
import dev.tensormark.gate.bisect.Bisection;
import dev.tensormark.gate.bisect.Search;
import dev.tensormark.gate.bisect.Step;
import dev.tensormark.project.Commit;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.HtmlLayout;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.report.layout.MarkdownLayout;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.cause.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a search found, as text, Markdown, JSON or a page. */
public final class BisectReport {
    private static final String TITLE = "Bisection";
    private static final int COMMITS_LISTED = 10;

    private final Search.Finding found;
    private final List<Step> steps;
    private final CaseVerdict ends;

    /** The first step compared the ends. */
    public BisectReport(Bisection.Answer answer) {
        found = answer.found();
        steps = answer.steps();
        ends = requireNonNull(steps.get(0).verdict());
    }

    /** Whether it names a commit or a range that is confirmed to hold a change. */
    public boolean isConfirmed() {
        return found.kind() != Search.Kind.NO_CHANGE && found.kind() != Search.Kind.UNCONFIRMED;
    }

    public String toText() {
        return TextLayout.document(heading(), tables());
    }

    public String toMarkdown() {
        return MarkdownLayout.document(TITLE, heading(), tables());
    }

    public String toHtml() {
        return HtmlLayout.document(
                TITLE,
                List.of(
                        new HtmlLayout.Section("Answer", List.of(), heading(), List.of(), List.of(stepTable())),
                        causes().section()));
    }

    public String toJson() {
        record Range(String good, String bad, List<String> commits) {}
        record Taken(
                String purpose,
                String commit,
                String subject,
                String against,
                String outcome,
                @JsonUnwrapped CaseVerdict.Estimate estimate,
                @Nullable String problem) {}
        record Document(
                int formatVersion,
                String outcome,
                @Nullable String commit,
                @Nullable String subject,
                @Nullable Range range,
                @JsonUnwrapped CaseId id,
                @JsonUnwrapped CaseVerdict.Estimate estimate,
                @JsonUnwrapped Explanation explanation,
                List<String> notes,
                List<Taken> steps) {}
        Step last = found.measured();
        boolean named = found.kind() == Search.Kind.COMMIT;
        return JsonLayout.document(new Document(
                1,
                word(found.kind()),
                named ? last.commit().id() : null,
                named ? last.commit().subject() : null,
                named || found.commits().isEmpty()
                        ? null
                        : new Range(
                                last.against().id(),
                                last.commit().id(),
                                found.commits().stream().map(Commit::id).toList()),
                ends.id(),
                estimate(last),
                last.verdict() == null ? Explanation.NONE : last.verdict().explanation(),
                heading(),
                steps.stream()
                        .map(step -> new Taken(
                                word(step.purpose()),
                                step.commit().id(),
                                step.commit().subject(),
                                step.against().id(),
                                outcome(step),
                                estimate(step),
                                step.problem()))
                        .toList()));
    }

    private List<String> heading() {
        Step last = found.measured();
        String change = last.verdict() == null ? "an unknown amount" : Changes.withInterval(last.verdict());
        String range = (found.commits().size() == 1
                        ? ""
                        : "the " + found.commits().size() + " commits after "
                                + last.against().brief() + ", up to ")
                + last.commit().brief();
        String name = ends.id().shortName()
                + ends.id().withoutAutos().params().entrySet().stream()
                        .map(param -> " " + param)
                        .collect(joining());
        String way = ends.verdict() == CaseVerdict.Verdict.IMPROVED ? "faster" : "slower";
        List<String> lines = new ArrayList<>(
                steps.get(0).isABreak()
                        ? List.of(
                                switch (found.kind()) {
                                    case COMMIT ->
                                        "Commit " + last.commit() + " made " + name + " fail. It works on the parent.";
                                    case UNTESTABLE, SEVERAL_STEPS ->
                                        name + " began to fail in " + range
                                                + ", within which no commit could be tried.";
                                    case UNCONFIRMED, NO_CHANGE ->
                                        "No commit is confirmed for " + name
                                                + ", which fails only now and then. The search led to " + range + ".";
                                })
                        : switch (found.kind()) {
                            case COMMIT ->
                                List.of(
                                        "Commit " + last.commit() + " made " + name + " " + way + ".",
                                        "Against its parent, the cost changed by " + change + ".");
                            case UNTESTABLE ->
                                List.of(
                                        name + " became " + way + " in " + range + ": " + change + ".",
                                        "It cannot be narrowed further, since no commit within that could be measured.");
                            case SEVERAL_STEPS ->
                                List.of(
                                        name + " became " + way + " in several steps.",
                                        "Over " + range + ", the cost changed by " + change + ".");
                            case UNCONFIRMED ->
                                List.of(
                                        "No commit is confirmed for " + name + ".",
                                        "The search led to " + range + ", where the cost changed by " + change
                                                + ". Give a longer --max-time, or use a quieter machine.");
                            case NO_CHANGE ->
                                List.of(
                                        "The ends were not shown to differ, so there is nothing to search.",
                                        "The nearest to a change is " + name + ", which is " + Changes.verdict(ends)
                                                + ".");
                        });
        if (ends.estimate().ratio() != null) {
            lines.add("Between the ends, the cost changed by " + Changes.withInterval(ends) + ".");
        }
        if (found.commits().size() > 1 && found.commits().size() <= COMMITS_LISTED) {
            found.commits().forEach(commit -> lines.add("In the range: " + commit));
        }
        if (found.kind() == Search.Kind.COMMIT && last.commit().parents().size() > 1) {
            lines.add("It is a merge. --all-parents also searches the branch that it brought in.");
        }
        Stream.of(ends, last.verdict())
                .filter(Objects::nonNull)
                .flatMap(verdict -> verdict.notes().stream())
                .distinct()
                .forEach(lines::add);
        return lines;
    }

    private List<Table> tables() {
        return Stream.concat(causes().tables(Causes.FEW).stream(), Stream.of(stepTable()))
                .toList();
    }

    private Causes causes() {
        return new Causes(Stream.ofNullable(found.measured().verdict()).toList(), CaseId::shortName);
    }

    private Table stepTable() {
        return new TableBuilder<>("Steps", steps)
                .text("Step", step -> word(step.purpose()))
                .text("Commit", step -> step.commit().toString())
                .text("Against", step -> step.against().brief())
                .text(
                        "Outcome",
                        step -> outcome(step)
                                + (step.verdict() != null || step.problem() == null
                                        ? ""
                                        : ". " + StringUtils.abbreviate(step.problem(), 100)))
                .rightAligned("Change", step -> Changes.percent(estimate(step).ratio()))
                .text("From", step -> requireNonNullElse(estimate(step).basis(), ""))
                .build();
    }

    private String outcome(Step step) {
        if (step.verdict() == null) {
            return "skipped";
        }
        if (steps.get(0).isABreak()) {
            return step.isABreak() ? "bad" : "good";
        }
        return step.purpose() != Step.Purpose.SEARCH
                ? step.verdict().verdict().toString()
                : Math.log(step.ratio()) / Math.log(steps.get(0).ratio()) > 0.5 ? "bad" : "good";
    }

    private static CaseVerdict.Estimate estimate(Step step) {
        return step.verdict() == null
                ? CaseVerdict.Estimate.NONE
                : step.verdict().estimate();
    }

    private static String word(Enum<?> value) {
        return Values.fold(value.name()).replace('_', '-');
    }
}
