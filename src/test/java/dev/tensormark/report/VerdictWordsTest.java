package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.gate.Differences;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictWordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | 0 | No regression found: 2 unchanged.
            2 | 1 | No regression found, but 1 of 3 undecided: 1 inconclusive, 2 unchanged.
            1 | 1 | Undecided: 1 inconclusive, 1 unchanged.
            0 | 1 | Undecided: 1 inconclusive.
            """)
    void theHeadlineCountsWhatIsUndecided(int unchanged, int undecided, String headline) {
        List<CaseVerdict> cases =
                new ArrayList<>(Collections.nCopies(unchanged, verdict(Verdict.UNCHANGED, 0.99, 1.01)));
        cases.addAll(Collections.nCopies(undecided, verdict(Verdict.INCONCLUSIVE, 0.8, 1.2)));
        assertThat(report(cases).toText()).startsWith(headline + "\n");
        assertThat(report(cases).isUndecided()).as("no case is a suspect").isFalse();
    }

    @Test
    void aCaseThatMayBeFasterIsOnlyNotSlower() {
        VerdictReport report = report(List.of(verdict(Verdict.UNCHANGED, 0.9, 1.02)));
        assertThat(List.of(report.toText(), report.toMarkdown(), report.toJunit()))
                .allSatisfy(text -> assertThat(text).contains("not slower").doesNotContain("unchanged"));
        assertThat(report.toJson()).contains("\"unchanged\"");
    }

    @ParameterizedTest
    @CsvSource({"1e-9, 1e9, too wide to tell", "1.5, 5000, +50.0% or more", "1e-9, 0.5, -50.0% or less"})
    void anIntervalTooWideToUseIsPutInWords(double low, double high, String words) {
        assertThat(report(List.of(verdict(Verdict.INCONCLUSIVE, low, high))).toText())
                .contains(words)
                .doesNotContain("-100.0% to", "1000x");
    }

    @ParameterizedTest
    @CsvSource({"0.3731669820245979, 37.32%", "0.07, 7%", "0.0125, 1.25%", "0, 0%", "10, 1000%"})
    void aThresholdIsShownToFourDigits(double threshold, String shown) {
        CaseVerdict one = verdict(Verdict.UNCHANGED, 0.99, 1.01);
        VerdictReport report =
                report(List.of(CaseVerdict.of(one.id(), one.verdict(), one.estimate(), threshold, List.of())));
        assertThat(List.of(report.toText(), report.toMarkdown()))
                .allSatisfy(text -> assertThat(text).contains(" " + shown));
    }

    @Test
    void anAcceptedSlowdownPassesButIsNotDenied() {
        assertThat(report(List.of(verdict(Verdict.ACCEPTED, 1.4, 1.6))).toText())
                .startsWith("Passed: 1 accepted.");
    }

    @ParameterizedTest
    @CsvSource({
        "REGRESSED, accept it by adding",
        "MISSING, Fix what its note names",
        "INCONCLUSIVE, what would settle that"
    })
    void aGateThatDoesNotPassSaysWhatToDo(Verdict verdict, String advice) {
        VerdictReport report = report(List.of(verdict(verdict, 1.4, 1.6)));
        assertThat(List.of(report.toText(), report.toMarkdown()))
                .allSatisfy(text -> assertThat(text).contains(advice));
    }

    @Test
    void twoDigestsAreSaidToDifferAndAreNotPrinted() {
        assertThat(Differences.inFacts(Map.of("modelSha256", "a".repeat(64)), Map.of("modelSha256", "b".repeat(64))))
                .containsExactly("The model file differs between the base and the new side.");
    }

    private static CaseVerdict verdict(Verdict verdict, double low, double high) {
        CaseVerdict.Estimate estimate =
                CaseVerdict.Estimate.ofCosts(1, 1, "s/op").within(Math.sqrt(low * high), low, high, "4 pairs");
        return CaseVerdict.of(new CaseId("a.B.c", "avgt", 1, Map.of()), verdict, estimate, 0.05, List.of());
    }

    private static VerdictReport report(List<CaseVerdict> cases) {
        return new VerdictReport(
                new Verdicts(1, "ab", "a", "b", null, List.of(), cases, List.of(), null, Unchecked.NOTHING, List.of()),
                false);
    }
}
