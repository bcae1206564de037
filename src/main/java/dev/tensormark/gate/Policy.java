package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The thresholds and budgets of a gate.
 *
 * @param defaultThreshold for a case that no rule gives one; 0.05 for 5%
 * @param proposed the rules as the change under test has them. They count only where they are stricter.
 */
public record Policy(double defaultThreshold, List<GateRule> rules, List<GateRule> proposed) {
    public Policy {
        rules = List.copyOf(rules);
        proposed = List.copyOf(proposed);
    }

    public Policy(double defaultThreshold, List<GateRule> rules) {
        this(defaultThreshold, rules, List.of());
    }

    /** The base's rules and the proposed ones. The budgets of both are in force. */
    public List<GateRule> all() {
        return Stream.concat(rules.stream(), proposed.stream()).distinct().toList();
    }

    /** The last rule that covers the case and has a threshold decides. */
    public double thresholdFor(CaseId id) {
        return thresholdFor(id, defaultThreshold);
    }

    public double thresholdFor(CaseId id, double otherwise) {
        return Math.min(
                last(rules, rule -> rule.covers(id), GateRule::threshold).orElse(otherwise),
                last(proposed, rule -> rule.covers(id), GateRule::threshold).orElse(Double.MAX_VALUE));
    }

    /** What the new case may cost over the base, by the last rule with such a budget that covers only the new one. */
    public Optional<Double> overheadFor(CaseId base, CaseId next) {
        return Stream.of(rules, proposed)
                .flatMap(some -> last(
                        some,
                        rule -> rule.covers(next) && !rule.covers(base),
                        rule -> rule.budgets().get(GateRule.OVERHEAD))
                        .stream())
                .reduce(Math::min);
    }

    /** The rules that match no case, which is most often a typo. Overhead budgets are checked later. */
    public List<SuiteReason> idleRules(Collection<CaseId> cases) {
        return idle(cases, rule -> !rule.budgets().containsKey(GateRule.OVERHEAD));
    }

    /** The rules with a budget that match no case. */
    public List<SuiteReason> idleBudgets(Collection<CaseId> cases) {
        return idle(cases, rule -> !rule.budgets().isEmpty());
    }

    private List<SuiteReason> idle(Collection<CaseId> cases, Predicate<GateRule> among) {
        return all().stream()
                .filter(rule -> among.test(rule) && cases.stream().noneMatch(rule::covers))
                .<SuiteReason>map(SuiteReason.RuleCoversNoCase::new)
                .toList();
    }

    private static Optional<Double> last(
            List<GateRule> rules, Predicate<GateRule> applies, Function<GateRule, @Nullable Double> value) {
        return rules.stream()
                .filter(applies)
                .flatMap(rule -> Stream.ofNullable(value.apply(rule)))
                .reduce((earlier, later) -> later);
    }
}
