package dev.tensormark.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFacts.Kind;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccuracyBudgetsTest {
    private static final AccuracyLimit ONE_PERCENT = AccuracyLimit.ofShare(0.01);

    private static OutputFacts off(String name, double share) {
        return new OutputFacts(name, Kind.NUMBERS, share, share, null, 40.0, null, null, null, null);
    }

    private static Map<String, Object> facts(OutputFacts... outputs) {
        Map<String, Object> facts = new TreeMap<>(Map.of("precision", "bf16", "output", "agrees"));
        for (OutputFacts output : outputs) {
            facts.putAll(output.toMap());
            Optional.ofNullable(output.minScore()).ifPresent(score -> facts.put("minScore", score));
        }
        return facts;
    }

    private static Outcome outcome(AccuracyLimit limit, Map<String, Object> facts) {
        return Strictness.STRICT.conclude(AccuracyBudgets.of(limit, new CaseId("infer", "sample", 1, Map.of()), facts)
                .map(BudgetResult::outcome)
                .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "RANDOM, SUSPECT",
        "UNREADABLE, SUSPECT",
        "EMPTY, SUSPECT",
        "NO_REFERENCE, SUSPECT",
        "MISSING, FAILED",
        "NAN, FAILED",
        "OTHER_LABELS, FAILED"
    })
    void aClearedOutputDoesNotVouchForAnother(Kind kind, String outcome) {
        assertThat(outcome(ONE_PERCENT, facts(off("a", 0.001)))).hasToString("CLEARED");
        assertThat(outcome(ONE_PERCENT, facts(off("a", 0.001), OutputFacts.blank("b:0", kind))))
                .hasToString(outcome);
    }

    @ParameterizedTest
    @CsvSource({"0.25, CLEARED", "0.05, FAILED"})
    void aFileAgreesWithItselfAsFarAsGraphOptimizationMovesIt(double ownSpread, String outcome) {
        assertThat(outcome(ONE_PERCENT, facts(off("a", 0.2).causedBy(OutputFacts.Cause.SETTINGS, ownSpread))))
                .hasToString(outcome);
    }

    @Test
    void aRunThatStoredOnlyTheWholeModelsFiguresIsJudgedByThose() {
        Map<String, Object> stored = new TreeMap<>(
                Map.of("output", "agrees", "maxDeviation", 0.5, "maxRelativeDeviation", 0.005, "maxError:y", 0.5));
        assertThat(outcome(ONE_PERCENT, stored)).hasToString("CLEARED");
        assertThat(outcome(AccuracyLimit.ofShare(0.001), stored)).hasToString("FAILED");
        stored.put("outputNote", "The output 'at' differs, as it may where TopK meets a tie, and was not checked.");
        assertThat(outcome(ONE_PERCENT, stored)).hasToString("SUSPECT");
        assertThat(outcome(ONE_PERCENT, Map.of())).hasToString("UNCHECKABLE");
    }

    @ParameterizedTest
    @CsvSource({"0.99, 0.001, CLEARED", "0.5, 0.001, FAILED", "0.99, 0.02, FAILED"})
    void inABoxTheScoreIsForOneModelAndTheToleranceForTheOther(double score, double share, String outcome) {
        Map<String, Object> box = new TreeMap<>();
        facts(off("y", 0.3).scored(score)).forEach((name, value) -> box.put(name + "@1", value));
        facts(off("y", share)).forEach((name, value) -> box.put(name + "@2", value));
        assertThat(outcome(ONE_PERCENT.withScore(0.9), box)).hasToString(outcome);
    }
}
