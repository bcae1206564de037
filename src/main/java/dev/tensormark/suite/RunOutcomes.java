package dev.tensormark.suite;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Budgets;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.suite.run.Requirements;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** How each thing ended that a finished run was asked for. */
record RunOutcomes(RunRecord run, List<SuiteReason> reasons, List<BudgetResult> budgets) {
    /** With {@code wholeProfile}, the user narrowed nothing, so a budget that covers no case is a mistake. */
    static RunOutcomes of(RunRecord run, Results results, boolean wholeProfile) {
        List<SuiteReason> reasons = new ArrayList<>(unmet(run));
        int failed = run.withStatus(CaseRecord.Status.FAILED).size();
        if (failed > 0) {
            reasons.add(new SuiteReason.CasesFailed(failed, run.cases().size()));
        }
        List<CaseRecord> unavailable = run.withStatus(CaseRecord.Status.UNAVAILABLE);
        List<CaseId> available = run.cases().stream()
                .filter(one -> one.status() != CaseRecord.Status.UNAVAILABLE)
                .map(CaseRecord::id)
                .toList();
        Function<CaseId, String> labels = run.labels();
        // One missing engine makes many cases unavailable, and the first says it all.
        Set<String> causes = new HashSet<>();
        unavailable.stream()
                .filter(one ->
                        SuiteReason.Unavailable.wasAskedFor(one.id(), run.hasABuiltInProfile(), run.given(), available)
                                && causes.add(String.valueOf(one.reason())))
                .forEach(one -> reasons.add(
                        new SuiteReason.Unavailable(labels.apply(one.id()), String.valueOf(one.reason()), false)));
        if (reasons.isEmpty() && available.isEmpty() && !unavailable.isEmpty()) {
            reasons.add(SuiteReason.Plain.NOTHING_MEASURED);
        }
        List<GateRule> mustCover = run.gate().stream()
                .filter(rule -> (wholeProfile && !run.hasABuiltInProfile()) || namesNoBenchmark(rule))
                .toList();
        reasons.addAll(new Policy(0, mustCover)
                .idleBudgets(run.cases().stream().map(CaseRecord::id).toList()));
        return new RunOutcomes(
                run,
                reasons,
                Budgets.of(results).stream().filter(BudgetResult::isBinding).toList());
    }

    /** What {@code --require} objects to, which a plan already shows. */
    static List<SuiteReason> unmet(RunRecord run) {
        return Requirements.unmet(run).entrySet().stream()
                .<SuiteReason>map(unmet -> new SuiteReason.RequiredUnavailable(
                        unmet.getKey(),
                        run.labels().apply(unmet.getValue().id()),
                        String.valueOf(unmet.getValue().reason())))
                .toList();
    }

    /** A case is cleared by being measured, and a shard that got no case has nothing left to do. */
    List<Outcome> all() {
        List<Outcome> all = new ArrayList<>();
        run.withStatus(CaseRecord.Status.OK).forEach(measured -> all.add(Outcome.Decided.CLEARED));
        run.withStatus(CaseRecord.Status.PENDING).forEach(left -> all.add(Outcome.NotChecked.SUSPECT));
        reasons.forEach(reason -> all.add(reason.outcome()));
        budgets.forEach(budget -> all.add(budget.outcome()));
        return all.isEmpty() && run.shard() != null ? List.of(Outcome.Decided.CLEARED) : all;
    }

    /** A rule that matches no benchmark of the whole suite is a mistake, however the run was narrowed. */
    private static boolean namesNoBenchmark(GateRule rule) {
        return new Catalog()
                .all().stream()
                        .map(Listed::benchmark)
                        .noneMatch(Pattern.compile(rule.include()).asPredicate());
    }
}
