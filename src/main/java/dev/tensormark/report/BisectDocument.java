package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.Values;
import dev.tensormark.gate.bisect.Bisection;
import dev.tensormark.gate.bisect.Search;
import dev.tensormark.gate.bisect.Step;
import dev.tensormark.project.Commit;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.FileSet;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a search found. */
public final class BisectDocument implements Document {
    public static final List<Format> FORMATS = List.of(Format.TEXT, Format.MARKDOWN, Format.JSON, Format.HTML);
    public static final FileSet FILES = new FileSet("bisect", List.of(Format.JSON, Format.MARKDOWN, Format.HTML));

    private static final int COMMITS_LISTED = 10;

    private final Search.Finding found;
    private final List<Step> steps;
    private final CaseVerdict ends;

    /** The first step compared the ends. */
    public BisectDocument(Bisection.Answer answer) {
        found = answer.found();
        steps = answer.steps();
        ends = requireNonNull(steps.get(0).verdict());
    }

    /** Only a commit or a range that is confirmed to hold a change answers the question. */
    public Outcome outcome() {
        return switch (found.kind()) {
            case COMMIT, UNTESTABLE, SEVERAL_STEPS -> Outcome.Decided.CLEARED;
            case UNCONFIRMED, NO_CHANGE -> Outcome.NotChecked.SUSPECT;
        };
    }

    @Override
    public String title() {
        return "Bisection";
    }

    @Override
    public List<Section> summary() {
        List<Table> tables = new ArrayList<>(causes().tables(Causes.FEW));
        tables.add(stepTable());
        return List.of(Section.of("Answer", heading(), tables));
    }

    @Override
    public List<Section> page() {
        return List.of(Section.of("Answer", heading(), List.of(stepTable())), causes().section());
    }

    @Override
    public Object data() {
        record Range(String good, String bad, List<String> commits) {}
        record Taken(
                String purpose,
                String commit,
                String subject,
                String against,
                String outcome,
                @JsonUnwrapped CaseVerdict.Estimate estimate,
                @Nullable String problem) {}
        record Stored(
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
        return new Stored(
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
                        .toList());
    }

    /** The answer in a sentence or two. */
    private List<String> finding() {
        Step last = found.measured();
        String range = (found.commits().size() == 1
                        ? ""
                        : "the " + found.commits().size() + " commits after "
                                + last.against().brief() + ", up to ")
                + last.commit().brief();
        String name = ends.id().shortName()
                + ends.id().withoutAutos().params().entrySet().stream()
                        .map(param -> " " + param)
                        .collect(joining());
        if (steps.get(0).isABreak()) {
            return List.of(
                    switch (found.kind()) {
                        case COMMIT -> "Commit " + last.commit() + " made " + name + " fail. It works on the parent.";
                        case UNTESTABLE, SEVERAL_STEPS ->
                            name + " began to fail in " + range + ", within which no commit could be tried.";
                        case UNCONFIRMED, NO_CHANGE ->
                            "No commit is confirmed for " + name + ", which fails only now and then. The search led to "
                                    + range + ". Make the failure repeatable, and search again.";
                    });
        }
        String change = last.verdict() == null ? "an unknown amount" : Changes.withInterval(last.verdict());
        String way = ends.verdict() == CaseVerdict.Verdict.IMPROVED ? "faster" : "slower";
        return switch (found.kind()) {
            case COMMIT ->
                List.of(
                        "Commit " + last.commit() + " made " + name + " " + way + ".",
                        "Against its parent, the change is " + change + ".");
            case UNTESTABLE ->
                List.of(
                        name + " became " + way + " in " + range + ": " + change + ".",
                        "It cannot be narrowed further, since no commit within that could be measured.");
            case SEVERAL_STEPS ->
                List.of(
                        name + " became " + way + " in several steps.",
                        "Over " + range + ", the change is " + change + ".");
            case UNCONFIRMED ->
                List.of(
                        "No commit is confirmed for " + name + ".",
                        "The search led to " + range + ", where the change is " + change
                                + ". Give a longer --max-time, or use a quieter machine.");
            case NO_CHANGE ->
                List.of(
                        "The good and the bad commit were not shown to differ, so there is nothing to search. Check --good and --bad, or give a lower --threshold or a longer --max-time.",
                        "The nearest to a change is " + name + ", which is " + Changes.verdict(ends) + ".");
        };
    }

    private List<String> heading() {
        Step last = found.measured();
        List<String> lines = new ArrayList<>(finding());
        if (ends.estimate().ratio() != null) {
            lines.add("From the good commit to the bad one, the change is " + Changes.withInterval(ends) + ".");
        }
        if (found.commits().size() > 1 && found.commits().size() <= COMMITS_LISTED) {
            found.commits().forEach(commit -> lines.add("In the range: " + commit));
        }
        if (found.kind() == Search.Kind.COMMIT && last.commit().parents().size() > 1) {
            lines.add("It is a merge. --all-parents also searches the branch that it brought in.");
        }
        List<String> own = last.verdict() == null ? List.of() : last.verdict().notes();
        lines.addAll(own);
        Stream.ofNullable(ends)
                .flatMap(verdict -> verdict.notes().stream())
                .filter(note -> !own.contains(note))
                .forEach(note -> lines.add("From the good commit to the bad one: " + note));
        return lines;
    }

    private Causes causes() {
        return new Causes(Stream.ofNullable(found.measured().verdict()).toList(), CaseId::shortName);
    }

    private Table stepTable() {
        return new TableBuilder<>("Steps", steps)
                .rightAligned("No.", step -> steps.indexOf(step) + 1)
                .text("Step", step -> word(step.purpose()))
                .text("Commit", Step::commit)
                .text("Against", step -> step.against().brief())
                .text(
                        "Outcome",
                        step -> (step.verdict() != null && outcome(step).equals("unchanged")
                                        ? Changes.verdict(step.verdict())
                                        : outcome(step))
                                + (step.verdict() != null || step.problem() == null
                                        ? ""
                                        : ". " + StringUtils.abbreviate(step.problem(), 100)))
                .rightAligned("Change", step -> Changes.percent(estimate(step).ratio()))
                .text("Confidence interval", step -> step.verdict() == null ? "" : Changes.interval(step.verdict()))
                .text("Based on", step -> estimate(step).basis())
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
