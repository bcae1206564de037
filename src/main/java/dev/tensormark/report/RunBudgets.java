package dev.tensormark.report;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Budgets;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A sentence for each of a run's budgets, with its case if the run has several. */
public final class RunBudgets {
    private RunBudgets() {}

    /** Without a built-in profile's overheads, which the view of their workload words. */
    static List<String> held(Results results) {
        return sentences(
                results,
                budget -> budget.outcome() == Outcome.Decided.CLEARED
                        && !(budget instanceof BudgetResult.Overhead overhead && overhead.builtIn()));
    }

    public static List<String> broken(Results results) {
        return sentences(results, budget -> budget.outcome() == Outcome.Decided.FAILED);
    }

    public static List<String> unchecked(Results results) {
        return sentences(results, budget -> budget.isBinding() && budget.outcome() instanceof Outcome.NotChecked);
    }

    private static List<String> sentences(Results results, Predicate<BudgetResult> which) {
        Function<CaseId, String> labels = CaseId.labels(results.ids().toList());
        boolean several = results.planned().size() > 1;
        return Budgets.of(results).stream()
                .filter(which)
                .map(budget -> (several ? labels.apply(budget.id()) + ": " : "") + budget.text())
                .distinct()
                .toList();
    }
}
