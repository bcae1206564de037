package dev.tensormark.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
    private static final CaseId ID = new CaseId("a.B.c", "sample", 1, Map.of());
    private static final Coverage WHOLE = new Coverage("ab", "base", "new", List.of(), List.of());

    @ParameterizedTest
    @CsvSource({
        "SLOWER, 1.2, 1.3, REGRESSED, 1, 1, 1",
        "NOT_SLOWER, 1.01, 1.04, UNCHANGED, 0, 0, 0",
        "NOT_SLOWER, 1.01, 1.06, INCONCLUSIVE, 3, 0, 0",
        "FASTER, 0.5, NaN, INCONCLUSIVE, 3, 0, 0",
        "RUNS_DIFFER, 0.9, 1.3, INCONCLUSIVE, 3, 0, 0",
        "RUNS_DIFFER, 1.1, 1.3, INCONCLUSIVE, 3, 3, 0",
        "ONLY_ON_THE_NEW_SIDE, 1, 1, ADDED, 0, 0, 0",
        "ONLY_IN_THE_BASE, 1, 1, MISSING, 1, 1, 1"
    })
    void eachFindingHasOneOutcome(
            CaseReason.Plain reason,
            double ratio,
            double high,
            Verdict verdict,
            int usual,
            int suspectsOnly,
            int allowingAll) {
        Finding finding = Finding.of(ID, reason, Estimate.NONE.within(ratio, 0.1, high, ""), 0.05);

        Verdicts verdicts = judge(List.of(), Set.of())
                .conclude(WHOLE, List.of(new Judge.Case(Evidence.of(finding), false, null)), List.of(), true);

        assertThat(verdicts.cases()).extracting(CaseVerdict::verdict).containsExactly(verdict);
        assertThat(Stream.of(Strictness.values()).map(strictness -> ExitStatus.of(verdicts.outcomes(), strictness)))
                .containsExactly(usual, suspectsOnly, allowingAll);
    }

    @Test
    void checkingNothingIsNoPass() {
        assertThat(ExitStatus.of(List.of(), Strictness.STRICT)).isEqualTo(3);
    }

    @Test
    void theRulesOfAChangeCountOnlyWhereTheyAreStricter() {
        Terms terms = Terms.of(0.05, Set.of());
        List<GateRule> base = List.of(rule("B", 0.1, Map.of("mean", 1.0)));
        Policy looser =
                terms.judge(base, List.of(rule("B", 9.0, Map.of("mean", 5.0)))).policy();

        assertThat(looser.thresholdFor(ID)).isEqualTo(0.1);
        assertThat(looser.all()).containsAll(base);
        assertThat(terms.judge(List.of(), base).policy().thresholdFor(ID)).isEqualTo(0.05);
        assertThat(terms.judge(base, List.of(rule("B", 0.01, Map.of())))
                        .policy()
                        .thresholdFor(ID))
                .isEqualTo(0.01);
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
        Judge.Case stored = new Judge.Case(unchanged(), false, new StoredCase(ID, List.of(twoSeconds), Map.of(), null));

        Verdicts verdicts = judge(List.of(rule("B", null, Map.of("mean", 1.0, "p99", 5.0))), Set.of())
                .conclude(WHOLE, List.of(stored), List.of(), true);

        assertThat(verdicts.cases().get(0).brokenBudgets())
                .containsExactly("The mean time is 2 s, over its budget of 1 s.");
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
                new Coverage("ab", "base", "new", "1/2", List.of(), null, List.of(), List.of()),
                cases,
                List.of(),
                true);

        assertThat(judge.conclude(WHOLE, cases, List.of(), true).unchecked().others())
                .hasSize(1)
                .isEqualTo(shard.warnings());
        assertThat(shard.unchecked().all()).isEmpty();
    }

    private static Evidence unchanged() {
        return Evidence.of(Finding.of(ID, CaseReason.Plain.NOT_SLOWER, Estimate.NONE.within(1, 0.99, 1.01, ""), 0.05));
    }

    private static GateRule rule(String include, Double threshold, Map<String, Double> budgets) {
        return new GateRule(include, Map.of(), threshold, budgets);
    }

    private static Judge judge(List<GateRule> rules, Set<ExtraMetric> metrics) {
        return Terms.of(0.05, metrics).judge(rules);
    }
}
