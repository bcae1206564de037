package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The thresholds and budgets of a gate.
 *
 * @param defaultThreshold for a case that no rule gives one; 0.05 for 5%
 */
public record Policy(double defaultThreshold, List<GateRule> rules) {
    public Policy {
        rules = List.copyOf(rules);
    }

    /** The last rule that covers the case and has a threshold decides. */
    public double thresholdFor(CaseId id) {
        return thresholdFor(id, defaultThreshold);
    }

    public double thresholdFor(CaseId id, double otherwise) {
        return rules.stream()
                .filter(rule -> rule.covers(id))
                .map(GateRule::threshold)
                .filter(Objects::nonNull)
                .reduce(otherwise, (earlier, later) -> later);
    }

    /** What the new case may cost over the base, by the last rule with such a budget that covers only the new one. */
    public Optional<Double> overheadFor(CaseId base, CaseId next) {
        return rules.stream()
                .filter(rule -> rule.covers(next) && !rule.covers(base))
                .map(rule -> rule.budgets().get(GateRule.OVERHEAD))
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later);
    }

    /** A warning for each rule that guards nothing, which is most often a typo. An overhead budget waits for its comparison. */
    public List<String> idleRules(Collection<CaseId> cases) {
        return rules.stream()
                .filter(rule -> !rule.budgets().containsKey(GateRule.OVERHEAD))
                .filter(rule -> cases.stream().noneMatch(rule::covers))
                .map(Policy::idle)
                .toList();
    }

    /** The same for those that have budgets, of any kind. */
    public List<String> idleBudgets(Collection<CaseId> cases) {
        return rules.stream()
                .filter(rule -> !rule.budgets().isEmpty() && cases.stream().noneMatch(rule::covers))
                .map(Policy::idle)
                .toList();
    }

    private static String idle(GateRule rule) {
        return "The gate rule for '" + rule.include() + "'" + (rule.params().isEmpty() ? "" : " with " + rule.params())
                + " covers no case here.";
    }
}
