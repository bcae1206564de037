package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets what each case is held to, and makes every verdict, for stored and for live results alike.
 *
 * @param risk of a false alarm, for each verdict
 */
public record Judge(Policy policy, Terms terms, Risk risk) {

    /**
     * One case before the judge.
     *
     * @param overhead whether its threshold is an overhead budget, which a regression then breaks
     * @param stored the new side's stored results, which budgets are held against; null for a live comparison
     */
    public record Case(
            Evidence evidence, boolean overhead, @Nullable StoredCase stored) {}

    /** All the verdicts of a suite share one risk, however the suite is sharded. */
    public Judge sharingRiskAmong(int verdicts) {
        return new Judge(policy, terms, Risk.ofOneCaseIn(verdicts));
    }

    /** An overhead budget, where two values of a parameter are compared under one, takes the place of the mean's threshold. */
    public Criteria criteria(CaseId id, Optional<Double> overhead) {
        double threshold = policy.thresholdFor(id);
        Map<ExtraMetric, Double> own = new EnumMap<>(ExtraMetric.class);
        terms.metrics().stream()
                .filter(metric -> !metric.isATail() || id.mode().equals("sample"))
                .forEach(metric -> own.put(metric, policy.thresholdFor(metric.of(id), threshold)));
        return new Criteria(overhead.orElse(threshold), own, risk);
    }

    /**
     * The verdicts of a whole comparison.
     *
     * @param stored the new side's results; none for a live comparison
     * @param complete whether the cases have had their chance to show each metric
     */
    public Verdicts conclude(Coverage coverage, List<Case> cases, List<Results> stored, boolean complete) {
        List<Reason> unchecked = new ArrayList<>(coverage.unchecked());
        unchecked.addAll(Budgets.overheadsWithoutARun(policy.all(), stored));
        Map<CaseId, List<BudgetResult>> ofRecords = stored.stream()
                .map(Results::run)
                .filter(Objects::nonNull)
                .flatMap(run -> Budgets.ofRecord(policy.all(), run).stream())
                .collect(Collectors.groupingBy(BudgetResult::id, LinkedHashMap::new, Collectors.toList()));
        List<BudgetResult> budgets = new ArrayList<>();
        ofRecords.values().forEach(budgets::addAll);
        List<CaseVerdict> verdicts = new ArrayList<>();
        for (Case judged : cases) {
            List<BudgetResult> own = new ArrayList<>();
            if (judged.stored != null) {
                own.addAll(Budgets.ofCase(policy.all(), judged.evidence.main().id(), judged.stored));
                budgets.addAll(own);
                own.addAll(0, ofRecords.getOrDefault(judged.stored.id(), List.of()));
            }
            judged.evidence
                    .findings()
                    .forEach(finding -> verdicts.add(verdict(finding, judged, own, terms.accepted())));
        }
        List<String> warnings = new ArrayList<>(coverage.warnings());
        List<SuiteReason> unused = complete ? ExtraMetric.unused(terms.metrics(), verdicts) : List.of();
        // A shard, or what is left after --only-changed, need not have a case with each metric.
        if (coverage.shard() == null && coverage.leftOut().findAny().isEmpty()) {
            unchecked.addAll(unused);
        } else {
            unused.forEach(metric -> warnings.add(metric.text()));
        }
        List<String> others = Stream.concat(
                        unchecked.stream().map(Reason::text), sentences(budgets, Outcome.NotChecked.SUSPECT).stream())
                .toList();
        warnings.removeAll(others);
        warnings.addAll(0, terms.warnings());
        terms.accepted().stream()
                .filter(acceptance -> Stream.concat(verdicts.stream().map(CaseVerdict::id), coverage.leftOut())
                        .noneMatch(acceptance::covers))
                .forEach(idle ->
                        warnings.add(Verdicts.IDLE_ACCEPTANCE + ": '" + idle.cases() + "' in " + idle.source() + "."));
        return new Verdicts(
                Verdicts.FORMAT_VERSION,
                coverage.method(),
                coverage.base(),
                coverage.next(),
                coverage.shard(),
                warnings,
                verdicts,
                coverage.notMeasured(),
                coverage.selected(),
                new Unchecked(sentences(budgets, Outcome.NotChecked.UNCHECKABLE), others),
                cases.stream()
                        .flatMap(judged -> judged.evidence.addedJvmOptions().stream())
                        .distinct()
                        .toList());
    }

    /** A sentence for each budget with this outcome, starting with the name of its case. */
    private static List<String> sentences(List<BudgetResult> budgets, Outcome outcome) {
        Function<CaseId, String> labels =
                CaseId.labels(budgets.stream().map(BudgetResult::id).distinct().toList());
        return budgets.stream()
                .filter(budget -> budget.isBinding() && budget.outcome() == outcome)
                .map(budget -> labels.apply(budget.id()) + ": " + budget.text())
                .toList();
    }

    /** What {@link #conclude} will call a finding, acceptances included. */
    public Verdict preview(Finding finding, Case judged) {
        return verdict(finding, judged, List.of(), terms.accepted()).verdict();
    }

    /** The verdict on one finding of a case that has no budget. */
    public static CaseVerdict verdict(Finding finding, Evidence evidence) {
        return verdict(finding, new Case(evidence, false, null), List.of(), List.of());
    }

    private static CaseVerdict verdict(
            Finding finding, Case judged, List<BudgetResult> budgets, List<Acceptance> accepted) {
        // An overhead's threshold is a budget, which no acceptance lifts.
        List<CaseReason> rulings = accepted.stream()
                .filter(acceptance -> !judged.overhead && acceptance.covers(finding.id()))
                .<CaseReason>flatMap(acceptance ->
                        acceptance
                                .ruleOn(finding)
                                .map(ruling -> new CaseReason.UnderAcceptance(acceptance, ruling))
                                .stream())
                .toList();
        Optional<CaseReason> accepting = rulings.stream()
                .filter(ruling -> ruling.verdict() == Verdict.ACCEPTED)
                .findFirst();
        boolean main = finding.id().equals(judged.evidence.main().id());
        // An overhead budget covers times only, and only their findings have pairs.
        boolean overBudget = judged.overhead
                && finding.verdict() == Verdict.REGRESSED
                && !finding.pairs().isEmpty();
        List<BudgetResult> own =
                overBudget ? List.of(new BudgetResult.OverheadRegressed(finding.id())) : main ? budgets : List.of();
        return new CaseVerdict(
                finding.id(),
                accepting.orElse(finding.reason()).verdict(),
                finding.reason().code(),
                finding.estimate(),
                finding.threshold(),
                Stream.of(
                                Stream.of(finding.reason().text()).filter(text -> !text.isEmpty()),
                                finding.notes().stream(),
                                accepting.map(List::of).orElse(rulings).stream().map(Reason::text))
                        .flatMap(Function.identity())
                        .toList(),
                own.stream()
                        .filter(budget -> budget.outcome() == Outcome.Decided.FAILED)
                        .map(Reason::text)
                        .toList(),
                main ? judged.evidence.secondary() : Map.of(),
                finding.pairs(),
                judged.evidence.causes().getOrDefault(finding.id(), Explanation.NONE),
                finding.reason() instanceof CaseReason.NotWarm);
    }
}
