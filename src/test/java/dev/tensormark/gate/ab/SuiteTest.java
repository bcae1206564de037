package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.measure.turns.Declared;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A total time, and verdicts on more than the mean, with made-up sides and a made-up clock. */
class SuiteTest extends Comparisons {
    @Test
    void oneSlowCaseAmongFortyIsFoundWithinTheTotalTimeAndTheRestAreListed() throws IOException {
        list(40, "avgt");
        base.spread = 0.02;
        totalTime = Duration.ofMinutes(4);
        for (int run = 0; run < 5; run++) {
            String slow = "m" + (39 - 9 * run);
            next.slower = Map.of(slow, 1.2);
            long start = clock.get();

            Verdicts verdicts = compare("", null).orElseThrow();

            assertThat(Duration.ofNanos(clock.get() - start)).isLessThan(totalTime.plusSeconds(1));
            assertThat(outcomes(verdicts))
                    .hasSize(40)
                    .filteredOn(outcome -> outcome.endsWith("regressed"))
                    .containsExactly(slow + " regressed");
            assertThat(verdicts.warnings())
                    .anyMatch(warning -> warning.contains("cases undecided, of which 0 had not even a glance"));
            assertThat(verdicts.cases())
                    .filteredOn(one -> "out-of-total-time".equals(one.reason()))
                    .isNotEmpty()
                    .allMatch(one -> one.verdict() == Verdict.INCONCLUSIVE
                            && one.estimate().low() == null);
        }
    }

    @Test
    void aNoisySuspectGetsOvertimeAndALevelCaseGivesWay() throws IOException {
        list(40, "avgt");
        base.spread = 0.05;
        next.spread = 0.05;
        next.slower = Map.of("m7", 1.2);
        totalTime = Duration.ofMinutes(4);

        Verdicts verdicts = compare("", null).orElseThrow();

        assertThat(outcomes(verdicts))
                .filteredOn(outcome -> outcome.endsWith("regressed"))
                .containsExactly("m7 regressed");
        assertThat(verdicts.cases())
                .filteredOn(one ->
                        one.verdict() == Verdict.INCONCLUSIVE && one.pairs().size() == 4)
                .isNotEmpty();
    }

    @Test
    void casesThatLookedWorseOnlyOnceDoNotUseUpTheTime() throws IOException {
        list(40, "avgt");
        next.slower = Map.of("m30", 1.2);
        next.cost = age -> next.forks <= 7 ? 1.3e-4 : 1e-4;
        totalTime = Duration.ofMinutes(4);

        compare("", null);

        assertThat(outcomes(soFar.get(0))).as("after the first verdict").contains("m30 regressed");
    }

    @Test
    void aCaseThatCrawlsIsTheFirstSuspect() throws IOException {
        list(40, "avgt");
        base.spread = 0.05;
        next.slower = Map.of("m20", 5000.0);
        totalTime = Duration.ofMinutes(4);

        assertThat(compare("", null).orElseThrow().cases().get(20).pairs()).isNotEmpty();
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
    void aCaseThatOutlastsTheTotalTimeIsCutOffAndFailsNothing() throws IOException {
        base.warmUp = new Declared.Phase(1, Duration.ofSeconds(10), 1);
        warmUp = Duration.ofMinutes(10);
        totalTime = Duration.ofSeconds(30);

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
