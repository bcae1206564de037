package dev.tensormark.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
    private static final CaseId ID = new CaseId("a.B.c", "sample", 1, Map.of());
    private static final Coverage WHOLE = new Coverage("ab", "base", "new", null, List.of(), List.of(), List.of());

    @ParameterizedTest
    @CsvSource({
        "COMPARED, REGRESSED, REGRESSED, true, false",
        "COMPARED, UNCHANGED, UNCHANGED, false, false",
        "COMPARED, INCONCLUSIVE, INCONCLUSIVE, false, false",
        "COLD, INCONCLUSIVE, INCONCLUSIVE, false, true",
        "NO_BASE_RESULT, INCONCLUSIVE, ADDED, false, false",
        "NO_NEW_RESULT, INCONCLUSIVE, MISSING, true, false"
    })
    void eachFindingHasOneOutcome(Finding.Kind kind, Change change, Verdict verdict, boolean fails, boolean undecided) {
        Finding finding = new Finding(ID, kind, change, Estimate.ofCosts(1, 1.01, "s/op"), 0.05, List.of(), List.of());

        Verdicts verdicts = judge(List.of(), Set.of())
                .conclude(WHOLE, List.of(new Judge.Case(Evidence.of(finding), false, null)), List.of(), true);

        assertThat(verdicts.cases()).extracting(CaseVerdict::verdict).containsExactly(verdict);
        assertThat(verdicts.fail()).isEqualTo(fails);
        assertThat(Strictness.USUAL.isUndecided(verdicts)).isEqualTo(undecided);
    }

    @Test
    void aMetricTakesItsOwnRulesThresholdOrElseTheCases() {
        Judge judge = judge(
                List.of(rule("c$", 0.02, Map.of()), rule(":p99", 0.3, Map.of())),
                Set.of(ExtraMetric.P99, ExtraMetric.ALLOCATION));

        Criteria criteria = judge.sharingRiskAmong(20).criteria(ID, Optional.of(0.5));

        assertThat(criteria.threshold()).as("an overhead budget").isEqualTo(0.5);
        assertThat(criteria.metrics()).isEqualTo(Map.of(ExtraMetric.P99, 0.3, ExtraMetric.ALLOCATION, 0.02));
        assertThat(criteria.risk().chance()).isCloseTo(0.0005, within(1e-12));
        assertThat(judge.criteria(new CaseId("a.B.c", "avgt", 1, Map.of()), Optional.empty())
                        .metrics())
                .containsOnlyKeys(ExtraMetric.ALLOCATION);
    }

    @Test
    void aBrokenBudgetFailsAnUnchangedCaseAndOneThatCannotBeCheckedIsNamed() {
        Measurement twoSeconds =
                new Measurement(ID, new Metric(2, "s/op", false, List.of()), Map.of(), null, List.of(), Map.of());
        Judge.Case stored =
                new Judge.Case(unchanged(), false, new StoredCase(ID, List.of(twoSeconds), Map.of(), null, null));

        Verdicts verdicts = judge(List.of(rule("B", null, Map.of("mean", 1.0, "p99", 5.0))), Set.of())
                .conclude(WHOLE, List.of(stored), List.of(), true);

        assertThat(verdicts.cases().get(0).brokenBudgets()).containsExactly("mean is 2 s, over its budget of 1 s.");
        assertThat(verdicts.unchecked().budgets())
                .singleElement()
                .asString()
                .startsWith("B.c: The p99 budget cannot be checked");
    }

    @Test
    void aMetricThatNoCaseHasIsUncheckedInAWholeSuiteAndAWarningInAShard() {
        Judge judge = judge(List.of(), Set.of(ExtraMetric.MEMORY));
        List<Judge.Case> cases = List.of(new Judge.Case(unchanged(), false, null));

        Verdicts shard = judge.conclude(
                new Coverage("ab", "base", "new", "1/2", List.of(), List.of(), List.of()), cases, List.of(), true);

        assertThat(judge.conclude(WHOLE, cases, List.of(), true).unchecked().others())
                .hasSize(1)
                .isEqualTo(shard.warnings());
        assertThat(shard.unchecked().all()).isEmpty();
    }

    private static Evidence unchanged() {
        return Evidence.of(Finding.of(ID, Change.UNCHANGED, Estimate.NONE, 0.05, List.of()));
    }

    private static GateRule rule(String include, Double threshold, Map<String, Double> budgets) {
        return new GateRule(include, Map.of(), threshold, budgets);
    }

    private static Judge judge(List<GateRule> rules, Set<ExtraMetric> metrics) {
        return Terms.of(0.05, metrics).judge(rules);
    }
}
