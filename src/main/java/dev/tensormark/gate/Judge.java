package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.Results;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets what each case is held to, and makes every verdict, for stored and for live results alike.
 *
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
        List<String> unchecked = new ArrayList<>(coverage.unchecked());
        Map<CaseId, String> overheads = new HashMap<>();
        unchecked.addAll(Budgets.overheadsWithoutARun(policy.rules(), stored));
        stored.stream().map(Results::run).filter(Objects::nonNull).forEach(run -> {
            unchecked.addAll(Budgets.notReached(policy.rules(), run));
            overheads.putAll(Budgets.brokenOverheads(policy.rules(), run));
        });

        List<CaseVerdict> verdicts = new ArrayList<>();
        List<String> uncheckable = new ArrayList<>();
        for (Case judged : cases) {
            List<String> broken = new ArrayList<>();
            if (judged.stored != null) {
                CaseId id = judged.evidence.main().id();
                Optional.ofNullable(overheads.get(judged.stored.id())).ifPresent(broken::add);
                for (Budgets.Outcome budget : Budgets.outcomes(policy.rules(), id, judged.stored)) {
                    if (budget.state() == Budgets.State.BROKEN) {
                        broken.add(budget.sentence());
                    } else if (budget.state() == Budgets.State.UNCHECKED) {
                        uncheckable.add(id.shortName() + ": " + budget.sentence());
                    }
                }
            }
            judged.evidence
                    .findings()
                    .forEach(finding -> verdicts.add(verdict(finding, judged, broken, terms.accepted())));
        }

        // A shard, or what is left after --only-changed, need not have a case with each metric.
        List<String> warnings = new ArrayList<>(coverage.warnings());
        boolean wholeSuite = coverage.shard() == null && coverage.notMeasured().isEmpty();
        (wholeSuite ? unchecked : warnings)
                .addAll(complete ? ExtraMetric.unused(terms.metrics(), verdicts) : List.of());
        warnings.removeAll(unchecked);
        warnings.addAll(0, terms.warnings());
        terms.accepted().stream()
                .filter(acceptance -> Stream.concat(
                                verdicts.stream().map(CaseVerdict::id), coverage.notMeasured().stream())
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
                new Unchecked(uncheckable, unchecked));
    }

    /** The verdict on one finding of a case that has no budget. */
    public static CaseVerdict verdict(Finding finding, Evidence evidence) {
        return verdict(finding, new Case(evidence, false, null), List.of(), List.of());
    }

    /** What a finding comes to. A case that the base lacks or fails on passes, and one that the new side does fails. */
    public static Verdict outcome(Finding finding) {
        return switch (finding.kind()) {
            case COMPARED -> Verdict.valueOf(finding.change().name());
            case COLD -> Verdict.INCONCLUSIVE;
            case NO_BASE_RESULT -> Verdict.ADDED;
            case NO_NEW_RESULT -> Verdict.MISSING;
        };
    }

    private static CaseVerdict verdict(
            Finding finding, Case judged, List<String> brokenBudgets, List<Acceptance> accepted) {
        Verdict outcome = outcome(finding);
        List<String> notes = new ArrayList<>(finding.notes());
        // An overhead's threshold is a budget, which no acceptance lifts.
        for (Acceptance acceptance : judged.overhead ? List.<Acceptance>of() : accepted) {
            Optional<Verdict> under = acceptance.covers(finding.id()) ? acceptance.outcome(finding) : Optional.empty();
            if (under.isPresent() && outcome != Verdict.ACCEPTED) {
                outcome = under.get();
                notes.add(acceptance.note(outcome));
            }
        }
        boolean main = finding.id().equals(judged.evidence.main().id());
        // Only a time has pairs.
        boolean overBudget = judged.overhead
                && outcome(finding) == Verdict.REGRESSED
                && !finding.pairs().isEmpty();
        return new CaseVerdict(
                finding.id(),
                outcome,
                finding.estimate(),
                finding.threshold(),
                notes,
                overBudget
                        ? List.of("The overhead is over its budget, which is the threshold shown.")
                        : main ? brokenBudgets : List.of(),
                main ? judged.evidence.secondary() : Map.of(),
                finding.pairs(),
                judged.evidence.causes().getOrDefault(finding.id(), Explanation.NONE),
                finding.kind() == Finding.Kind.COLD);
    }
}
