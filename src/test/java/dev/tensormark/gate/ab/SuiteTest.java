package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.measure.turns.Declared;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.plan.Listed;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A total time, and verdicts on more than the mean, with made-up sides and a made-up clock. */
class SuiteTest extends Comparisons {

    @Test
    @Tag("slow")
    void casesThatAllNeedAVerdictAndDoNotFitAreUndecidedAndTheTimeForThemIsGiven() throws IOException {
        list(40, "avgt");
        newSide = newSide.on(null, List.of("-Xss2m"));
        totalTime = Duration.ofMinutes(2);

        Verdicts verdicts = compare("", null).orElseThrow();

        assertThat(Duration.ofNanos(clock.get())).isLessThan(totalTime.plusSeconds(1));
        assertThat(verdicts.cases()).hasSize(40).anyMatch(one -> "out-of-total-time".equals(one.reason()));
        assertThat(Strictness.SUSPECTS_ONLY.isUndecided(verdicts)).isTrue();
        assertThat(verdicts.unchecked().all())
                .singleElement()
                .asString()
                .containsPattern("undecided that a pass needs. Give about --total-time \\d\\dm");
        assertThat(new VerdictReport(verdicts, true).toText()).doesNotContain("was cleared");
    }

    @Test
    void aFractionOfAByteIsNoRegression() throws IOException {
        base.bytes = 1.4;
        next.bytes = 1.6;
        metrics = Set.of(ExtraMetric.ALLOCATION);

        assertThat(outcomes(compare("first", null).orElseThrow()))
                .containsExactly("first unchanged", "first:allocation unchanged");
    }

    @Test
    @Tag("slow")
    void aCaseThatOutlastsTheTotalTimeIsCutOffAndFailsNothing() throws IOException {
        base.warmUp = new Declared.Phase(1, Duration.ofSeconds(10), 1);
        warmUp = Duration.ofMinutes(10);
        totalTime = Duration.ofSeconds(30);
        newSide = newSide.on(null, List.of("-Xss2m"));

        assertThat(outcomes(compare("", null).orElseThrow()))
                .containsExactly("first inconclusive", "second inconclusive");
        assertThat(Duration.ofNanos(clock.get())).isLessThan(Duration.ofSeconds(31));
    }

    @Test
    void largeChangesInAllocationAndTailAreShownAndJudgedOnRequest() throws IOException {
        list(1, "sample");
        base.bytes = 1024;
        next.bytes = 2048;
        next.stall = 5;

        Verdicts shown = compare("", null).orElseThrow();
        metrics = Set.of(ExtraMetric.ALLOCATION, ExtraMetric.P95, ExtraMetric.P99, ExtraMetric.MEMORY);
        Verdicts judged = compare("", null).orElseThrow();

        assertThat(outcomes(shown)).containsExactly("m0 unchanged");
        assertThat(String.join(" ", shown.cases().get(0).notes()))
                .contains("allocation went from 1024 to 2048 B/op", "p99 went from")
                .doesNotContain("p95");
        assertThat(outcomes(judged))
                .containsExactly("m0 unchanged", "m0:allocation regressed", "m0:p95 unchanged", "m0:p99 regressed");
        assertThat(judged.cases().get(3).estimate().ratio()).isCloseTo(5, within(0.2));
        assertThat(judged.unchecked().all()).singleElement().asString().contains("No case was judged by memory");
    }

    @Test
    void aModelsMemoryIsJudgedFromWhatItsFixtureFound() throws IOException {
        base.printed = "# Facts: {\"maxResidentBytes\":150994944}";
        next.printed = "# Facts: {\"maxResidentBytes\":1167065088}";

        assertThat(compare("first", null).orElseThrow().cases().get(0).notes())
                .singleElement()
                .asString()
                .contains("memory went from 144 to 1113 MiB");
        metrics = Set.of(ExtraMetric.MEMORY);
        assertThat(outcomes(compare("first", null).orElseThrow()))
                .containsExactly("first unchanged", "first:memory regressed");
    }

    @Test
    void aRuleForAMetricAloneIsNotCalledIdle() throws IOException {
        metrics = Set.of(ExtraMetric.ALLOCATION);
        rules = List.of(new GateRule(":allocation$", Map.of(), 0.5, Map.of()));

        assertThat(compare("first", null).orElseThrow().warnings()).isEmpty();
    }

    private void list(int count, String mode) {
        for (FakeSide side : List.of(base, next)) {
            side.listed.clear();
            IntStream.range(0, count).forEach(i -> side.listed.add(new Listed("a.B.m" + i, mode, 1, Map.of())));
        }
    }
}
