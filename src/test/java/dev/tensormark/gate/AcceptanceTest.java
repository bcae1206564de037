package dev.tensormark.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Change;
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
                        new Coverage("ab", "", "", null, List.of(), List.of(), List.of()),
                        List.of(new Judge.Case(Evidence.of(finding), false, null)),
                        List.of(),
                        true);
    }

    @ParameterizedTest
    @CsvSource({
        "parse$, REGRESSED, 9, ACCEPTED",
        "parse 20%, REGRESSED, 1.19, ACCEPTED",
        "parse 20%, REGRESSED, 1.21, REGRESSED",
        "parse size=10, INCONCLUSIVE, 1.1, ACCEPTED",
        "parse size=2, REGRESSED, 1.1, REGRESSED",
        "parse, INCONCLUSIVE, 1.01, INCONCLUSIVE",
        "parse, IMPROVED, 0.5, IMPROVED"
    })
    void onlyASlowdownWithinItsLimitIsAcceptedAndItsFigureStays(
            String accepted, Change change, double ratio, Verdict expected) {
        CaseVerdict verdict = judge(
                        accepted,
                        Finding.of(ID, change, CaseVerdict.Estimate.ofCosts(1, ratio, "s/op"), 0.05, List.of()))
                .cases()
                .get(0);

        assertThat(verdict.verdict()).isEqualTo(expected);
        assertThat(verdict.estimate().ratio()).isEqualTo(ratio);
    }

    @Test
    void aRemovalCanBeAcceptedAndAFailureCannot() {
        assertThat(judge("parse", Finding.blank(ID, Finding.Kind.NO_NEW_RESULT, 0.05, CaseVerdict.ONLY_IN_THE_BASE))
                        .fail())
                .isFalse();
        assertThat(judge("parse", Finding.blank(ID, Finding.Kind.NO_NEW_RESULT, 0.05, "The new side failed."))
                        .fail())
                .isTrue();
        assertThat(judge("prase", Finding.blank(ID, Finding.Kind.NO_BASE_RESULT, 0.05, ""))
                        .warnings())
                .containsExactly("An acceptance matches no case: 'prase' in --accept.");
    }
}
