package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.report.content.FlameGraph;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What {@code ab --explain} found, as tables and flame graphs. */
record Causes(List<CaseVerdict> cases, Function<CaseId, String> labels) {
    /** So many of each case's causes fit a terminal or a pull request. */
    static final int FEW = 5;

    List<Table> tables(int most) {
        List<Table> tables = new ArrayList<>();
        for (CaseVerdict verdict : cases) {
            List<Explanation.Cause> all =
                    requireNonNullElse(verdict.explanation().causes(), List.of());
            if (!all.isEmpty()) {
                List<Explanation.Frame> stacks = verdict.explanation().stacks();
                tables.add(new TableBuilder<>(
                                "What grew in " + labels.apply(verdict.id()) + ", in "
                                        + all.get(0).unit(),
                                all.subList(0, Math.min(most, all.size())))
                        .text("Cause", Explanation.Cause::name)
                        .number("Base", Explanation.Cause::base)
                        .number("New", Explanation.Cause::next)
                        .number("Growth", Explanation.Cause::growth)
                        .note("From separate, profiled forks"
                                + (stacks.isEmpty()
                                        ? ""
                                        : ", in which the whole changed by "
                                                + Changes.percent(stacks.get(0).next()
                                                        / stacks.get(0).base()))
                                + ". Only growth beyond their noise is listed."
                                + (all.size() > most
                                        ? " The page and the JSON have " + (all.size() - most) + " more."
                                        : ""))
                        .build());
            }
        }
        return tables;
    }

    Section section() {
        return new Section(
                "Causes",
                List.of(),
                List.of(),
                List.of(),
                tables(Integer.MAX_VALUE),
                cases.stream()
                        .filter(verdict -> !verdict.explanation().stacks().isEmpty())
                        .map(verdict -> FlameGraph.of(
                                labels.apply(verdict.id()),
                                verdict.explanation().stacks()))
                        .toList());
    }
}
