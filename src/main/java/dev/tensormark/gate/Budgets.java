package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.gate.BudgetResult.Uncheckable.Lack;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Histogram;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.Percentiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Checks measurements against absolute limits, and rivals against their overheads. Each budget of each case gets one result. */
public final class Budgets {
    static final String ALLOCATION = "gc.alloc.rate.norm";

    private Budgets() {}

    /** Checks the budgets of the run's own profile. A bare JMH file has no budgets. */
    public static List<BudgetResult> of(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of();
        }
        Map<CaseId, Map<String, Object>> facts = new HashMap<>();
        run.cases().forEach(one -> facts.put(one.id(), one.facts()));
        return Stream.concat(
                        results.measurements().stream()
                                .flatMap(one -> ofMeasurement(run.gate(), one, facts.getOrDefault(one.id(), Map.of()))),
                        ofRecord(run.gate(), run).stream())
                .toList();
    }

    /** Checks the case in every run that stored it. The rules are matched against {@code id}. */
    static List<BudgetResult> ofCase(List<GateRule> rules, CaseId id, StoredCase stored) {
        return stored.runs().stream()
                .flatMap(run -> ofMeasurement(rules, run.named(id), stored.facts()))
                .distinct()
                .toList();
    }

    /** What only a run's record shows: the overheads, and the budgets whose case has no result. */
    static List<BudgetResult> ofRecord(List<GateRule> rules, RunRecord run) {
        List<BudgetResult> results = new ArrayList<>();
        for (CaseRecord one : run.cases()) {
            List<GateRule> covering =
                    rules.stream().filter(rule -> rule.covers(one.id())).toList();
            for (GateRule rule : covering) {
                boolean builtIn = run.hasABuiltInProfile() && run.gate().contains(rule);
                if (one.status() != CaseRecord.Status.OK && !builtIn) {
                    rule.budgets()
                            .keySet()
                            .forEach(name ->
                                    results.add(new BudgetResult.CaseNotMeasured(one.id(), name, one.status())));
                } else if (one.status() == CaseRecord.Status.OK
                        && rule.budgets().containsKey(GateRule.OVERHEAD)) {
                    results.add(overhead(rule, one, run, builtIn));
                }
            }
        }
        return results.stream().distinct().toList();
    }

    /** Only a run folder knows which cases took turns. */
    static List<SuiteReason> overheadsWithoutARun(List<GateRule> rules, List<Results> stored) {
        return rules.stream()
                .filter(rule -> rule.budgets().containsKey(GateRule.OVERHEAD)
                        && stored.stream()
                                .filter(results -> results.run() == null)
                                .flatMap(Results::ids)
                                .anyMatch(rule::covers))
                .<SuiteReason>map(SuiteReason.OverheadNeedsARun::new)
                .toList();
    }

    /** Checks the case's overhead over its first rival outside the rule. For a user's budget, no round is trimmed. */
    private static BudgetResult overhead(GateRule rule, CaseRecord one, RunRecord run, boolean builtIn) {
        Comparison found = Comparison.firstRival(
                        one,
                        run.withStatus(CaseRecord.Status.OK).stream()
                                .filter(other -> !rule.covers(other.id()))
                                .toList())
                .flatMap(
                        base -> builtIn ? Comparison.of(one, base) : Comparison.of(one, base, Interval::ofAllLogRatios))
                .orElse(null);
        return new BudgetResult.Overhead(
                one.id(),
                found,
                found == null ? "" : run.labels().apply(found.against()),
                requireNonNull(rule.budgets().get(GateRule.OVERHEAD)),
                builtIn);
    }

    private static Stream<BudgetResult> ofMeasurement(
            List<GateRule> rules, Measurement measured, Map<String, Object> facts) {
        return rules.stream()
                .filter(rule -> rule.covers(measured.id()))
                .flatMap(rule -> Stream.concat(
                        rule.ceilings().entrySet().stream()
                                .map(budget -> new Check(budget.getKey(), budget.getValue(), measured, facts).result()),
                        AccuracyBudgets.of(rule.accuracy(), measured.id(), facts)));
    }

    /** One budget and the case that it covers. */
    private record Check(String name, double limit, Measurement measured, Map<String, Object> facts) {
        BudgetResult result() {
            if (measured.contradictsItsRawData()) {
                return lacking(Lack.AGREEING_RAW_DATA);
            }

            return switch (name) {
                case GateRule.MEMORY -> {
                    OptionalDouble mebibytes = ExtraMetric.MEMORY.in(facts);
                    yield mebibytes.isEmpty()
                            ? lacking(Lack.PEAK_MEMORY)
                            : against(mebibytes.getAsDouble() * (1 << 20));
                }
                case GateRule.MISSES ->
                    facts.get("maxMissRate") instanceof Number rate
                            ? against(rate.doubleValue())
                            : lacking(Lack.DEADLINES);
                case GateRule.BYTES_PER_CALL -> {
                    Metric allocated = measured.secondary().get(ALLOCATION);
                    // JMH's own allocation adds a fraction of a byte to a call that allocates nothing.
                    yield allocated == null ? lacking(Lack.ALLOCATION) : against(Math.rint(allocated.score()));
                }
                case "mean" ->
                    measured.primary().approximate() || measured.primary().score() <= 0
                            ? lacking(Lack.EXACT_FIGURE)
                            : Double.isNaN(measured.secondsPerOperation())
                                            && measured.id().threads() == CaseId.UNKNOWN_THREADS
                                    ? lacking(Lack.THREADS)
                                    : against(measured.secondsPerOperation());
                default -> percentile();
            };
        }

        private BudgetResult percentile() {
            Histogram calls = measured.calls();
            int divisor = name.startsWith("perCamera") ? measured.cameras() : 1;
            if (calls == null || divisor == 0) {
                return lacking(calls == null ? Lack.SINGLE_CALLS : Lack.CAMERAS);
            }
            int percent = Integer.parseInt(StringUtils.right(name, 2));
            BudgetResult found =
                    against(measured.unit().toCost(Percentiles.of(percent, calls.values(), calls.counts())) / divisor);
            int needed = Percentiles.samplesNeeded(percent);
            return found.outcome() == Outcome.Decided.CLEARED && calls.total() < needed
                    ? new BudgetResult.TooFewSamples(measured.id(), name, needed, calls.total())
                    : found;
        }

        private BudgetResult against(double value) {
            return Double.isFinite(value)
                    ? new BudgetResult.Compared(measured.id(), name, value, limit)
                    : lacking(Lack.EXACT_FIGURE);
        }

        private BudgetResult lacking(Lack lack) {
            return new BudgetResult.Uncheckable(measured.id(), name, lack);
        }
    }
}
