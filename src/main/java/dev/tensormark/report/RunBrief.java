package dev.tensormark.report;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Budgets;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a run ends with, in one screen: the main tables, a row or a sentence for each workload, and the budgets that held. */
public record RunBrief(Results results) implements Document {

    @Override
    public List<Section> summary() {
        Results masked = results.renamed(CaseId.masking(results.ids().toList()));
        List<MeasuredCase> measured = MeasuredCase.allOf(masked);
        List<BudgetResult> budgets = Budgets.of(masked);
        boolean alone =
                measured.stream().map(row -> Views.of(row.id())).distinct().count() == 1;
        List<View.Brief> workloads = Views.gather(measured, (view, own) -> List.of(view.brief(own, budgets, alone)));

        // Sentences follow their own workload's tables, and the others come after the table that all share.
        List<Section> sections = new ArrayList<>();
        List<String> sentences = new ArrayList<>();
        for (View.Brief brief : workloads) {
            if (brief.tables().isEmpty()) {
                sentences.addAll(brief.sentences());
            } else {
                sections.addAll(List.of(
                        Section.of("", List.of(), brief.tables()), Section.of("", brief.sentences(), List.of())));
            }
        }
        GeneralTables.scores(Views.others(measured), false)
                .forEach(table -> sections.add(Section.ofTable("", table.brief())));
        sections.add(Section.ofTable(
                        "",
                        Fastest.briefTable(workloads.stream()
                                .flatMap(brief -> brief.contests().stream())
                                .toList()))
                .pruned());
        sections.add(Section.of("", sentences, List.of()));

        List<String> closing = new ArrayList<>(RunBudgets.held(masked));
        closing.addAll(UnmeasuredCase.summary(UnmeasuredCase.allOf(masked)));
        Views.ALL.forEach(view -> closing.addAll(view.alarms(measured)));
        Optional.ofNullable(masked.run())
                .flatMap(RunRecord::busyWarning)
                .ifPresent(busy -> closing.add("Warning: " + busy));
        sections.add(Section.of("", closing, List.of()));
        return sections;
    }
}
