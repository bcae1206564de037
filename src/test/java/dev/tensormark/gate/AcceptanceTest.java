package dev.tensormark.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptanceTest {
    private static final CaseId ID = new CaseId("a.B.parse", "avgt", 1, Map.of("size", "10"));

    private static Verdicts judge(String accepted, Finding finding) {
        return new Terms(0.05, List.of(), Set.of(), List.of(Acceptance.parse(accepted, "--accept")), List.of())
                .judge(List.of())
                .conclude(
                        new Coverage("ab", "", "", List.of(), List.of()),
                        List.of(new Judge.Case(Evidence.of(finding), false, null)),
                        List.of(),
                        true);
    }

    @ParameterizedTest
    @CsvSource({
        "parse$, SLOWER, 9, 10, ACCEPTED",
        "parse 20%, SLOWER, 1.19, 1.3, ACCEPTED",
        "parse 20%, SLOWER, 1.21, 1.3, REGRESSED",
        "parse size=2, SLOWER, 1.1, 1.2, REGRESSED",
        "parse size=10, RUNS_DIFFER, 1.1, 3, ACCEPTED",
        "parse 20%, RUNS_DIFFER, 1.01, 1.19, ACCEPTED",
        "parse 20%, RUNS_DIFFER, 1.1, 3, INCONCLUSIVE",
        "parse, BUSY_BETWEEN_TURNS, 1.1, 1.2, INCONCLUSIVE",
        "parse, FASTER, 0.5, 0.6, IMPROVED"
    })
    void onlyASlowdownWithinItsLimitIsAcceptedAndItsFigureStays(
            String accepted, CaseReason.Plain reason, double ratio, double high, Verdict expected) {
        CaseVerdict.Estimate estimate =
                CaseVerdict.Estimate.ofCosts(1, ratio, "s/op").within(ratio, ratio * ratio / high, high, "");

        CaseVerdict verdict =
                judge(accepted, Finding.of(ID, reason, estimate, 0.05)).cases().get(0);

        assertThat(verdict.verdict()).isEqualTo(expected);
        assertThat(verdict.estimate().ratio()).isEqualTo(ratio);
    }

    @ParameterizedTest
    @CsvSource({
        "parse, ONLY_IN_THE_BASE, false",
        "parse, NOT_IN_THE_RESULTS, false",
        "parse 20%, ONLY_IN_THE_BASE, true",
        "parse 20%, NOT_IN_THE_RESULTS, true",
        "parse, SCORE_NOT_FINITE, true"
    })
    void aRemovalIsAcceptedOnlyWithNoLimit(String accepted, CaseReason.Plain reason, boolean fails) {
        assertThat(judge(accepted, Finding.blank(ID, reason, 0.05)).fail()).isEqualTo(fails);
    }

    @Test
    void aFailureIsNeverAcceptedAndATypoIsNamed() {
        Finding failed = Finding.blank(ID, new CaseReason.NewSideFailed("Only the base side has it."), 0.05);

        assertThat(judge("parse", failed).fail()).isTrue();
        assertThat(judge("prase", failed).warnings())
                .containsExactly("An acceptance matches no case: 'prase' in --accept.");
    }
}
