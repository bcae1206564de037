package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole comparisons with made-up sides and a made-up clock. */
class AbComparisonTest extends Comparisons {

    @ParameterizedTest
    @CsvSource({"1.2, REGRESSED", "1, UNCHANGED", "0.8, IMPROVED"})
    void aClearCaseEndsEarlyWithItsRatio(double ratio, Verdict verdict) throws IOException {
        next.cost = age -> ratio * 1e-4;
        CaseVerdict only = compare("first", null).orElseThrow().cases().get(0);
        assertThat(only.verdict()).isEqualTo(verdict);
        assertThat(only.estimate().ratio()).isCloseTo(ratio, within(0.02));
        assertThat(only.estimate().low()).isBetween(ratio * 0.85, ratio);
        assertThat(only.estimate().high()).isBetween(ratio, ratio / 0.85);
        assertThat(Duration.ofNanos(clock.get())).isLessThan(Duration.ofSeconds(15));
    }

    @Test
    void theSidesTakeItInTurnToGoFirst() throws IOException {
        compare("first", null);
        assertThat(String.join(" ", turns)).startsWith("base new").contains("new new base", "base base new");
    }

    @Test
    void shardsCoverTheSuiteAndMergeOnlyWhole(@TempDir Path folder) throws IOException {
        next.cost = age -> 6e-4;
        new VerdictReport(compare("", "1/2").orElseThrow(), false).writeInto(folder.resolve("1"));
        assertThatThrownBy(() -> Verdicts.readAll(Verdicts.filesAt(folder))).hasMessageContaining("Give every shard");
        new VerdictReport(compare("", "2/2").orElseThrow(), false).writeInto(folder.resolve("2"));
        assertThat(outcomes(Verdicts.readAll(Verdicts.filesAt(folder))))
                .containsExactly("first regressed", "second regressed");
    }

    @Test
    void aSideThatGoesWrongFailsItsCaseAndTheNextCaseGetsNewSides() throws IOException {
        next.failsIn = "first";
        Verdicts verdicts = compare("", null).orElseThrow();
        assertThat(outcomes(verdicts)).containsExactly("first missing", "second unchanged");
        assertThat(verdicts.cases().get(0).notes()).containsExactly("The new side failed: boom");
        assertThat(verdicts.fail()).isTrue();
        assertThat(base.closed).isEqualTo(3);
    }

    @Test
    void aNewSideThatFailsOnlyOnceIsNoCollision() throws IOException {
        next.failsIn = "first";
        next.failuresLeft = 1;

        assertThat(outcomes(compare("first", null).orElseThrow())).containsExactly("first missing");
    }

    @Test
    void aBenchmarkThatWentAwayFailsAndTooLittleTimeIsUndecided() throws IOException {
        next.listed.set(0, FakeSide.benchmark("third"));
        maxTime = Duration.ofMillis(100);
        Verdicts verdicts = compare("", null).orElseThrow();
        assertThat(outcomes(verdicts)).containsExactly("first missing", "second inconclusive", "third added");
        assertThat(verdicts.fail()).isTrue();
        assertThat(next.forks).as("one pair, and one run of the added case").isEqualTo(2);
        assertThatThrownBy(() -> compare("first", null)).hasMessageContaining("no case in common");
    }

    @Test
    void aCaseThatNeverGotWarmKeepsTheGateFromPassing() throws IOException {
        base.compilesFor = 1000;
        next.compilesFor = 1000;
        maxTime = Duration.ofSeconds(5);

        Verdicts verdicts = compare("first", null).orElseThrow();

        assertThat(verdicts.cases().get(0).estimate().ratio()).isLessThan(1.05);
        assertThat(Strictness.SUSPECTS_ONLY.isUndecided(verdicts)).isTrue();
        assertThat(Strictness.ALLOW_UNDECIDED.isUndecided(verdicts)).isFalse();
    }

    @Test
    void anInterruptionGivesNoVerdict() throws IOException {
        interruptedAfterTurns = 10;
        assertThat(compare("", null)).isEmpty();
    }

    @Test
    void eachVerdictIsHandedOnAsItIsReachedWithItsPairs(@TempDir Path folder) throws IOException {
        next.cost = age -> 2e-4;
        compare("", null);
        new VerdictReport(soFar.get(0), false).writeInto(folder);
        Verdicts stored = Verdicts.readAll(Verdicts.filesAt(folder));
        assertThat(stored).isEqualTo(soFar.get(0));
        assertThat(outcomes(stored)).containsExactly("first regressed", "second inconclusive");
        assertThat(stored.warnings()).containsExactly("This comparison is unfinished.");
        assertThat(stored.cases().get(0).pairs()).hasSize(4).allSatisfy(pair -> {
            assertThat(pair.ratio()).isCloseTo(2, within(0.05));
            assertThat(pair.newFork().warmUpSeconds()).isPositive();
            assertThat(pair.newFork().warmUpScores()).isNotEmpty().allMatch(micros -> Math.abs(micros - 200) < 5);
        });
        assertThat(folder.resolve("verdicts.html"))
                .content()
                .contains("B.first, avgt mode: pairs", "B.first, avgt mode: warm-up");
    }

    @Test
    void theTimeThatAnUndecidedCaseAsksForMostlySettlesIt() throws IOException {
        base.spread = 0.08;
        List<Verdict> again = new ArrayList<>();
        while (again.size() < 20) {
            maxTime = Duration.ofSeconds(8);
            String advice = String.join(
                    " ", compare("first", null).orElseThrow().cases().get(0).notes());
            if (advice.contains("give --max-time")) {
                maxTime = Quantities.duration("", advice.replaceFirst(".*--max-time (\\w+)\\..*", "$1"));
                again.add(compare("first", null).orElseThrow().cases().get(0).verdict());
            }
        }
        assertThat(again).filteredOn(Verdict.UNCHANGED::equals).hasSizeGreaterThanOrEqualTo(14);
    }

    @Test
    void aCaseThatCannotBeClearedInItsTimeSaysSoEarly() throws IOException {
        base.spread = 0.5;

        CaseVerdict only = compare("first", null).orElseThrow().cases().get(0);

        assertThat(only.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(Duration.ofNanos(clock.get())).isLessThan(Duration.ofMinutes(1));
    }

    @ParameterizedTest
    @CsvSource({"true, REGRESSED, slower", "false, INCONCLUSIVE, busy-between-turns"})
    void threadsThatStayBusyNeverMakeASideLookLevel(boolean canBeSuspended, Verdict expected, String reason)
            throws IOException {
        next.restless = true;
        next.canBeSuspended = canBeSuspended;
        base.rival = next;

        CaseVerdict only = compare("first", null).orElseThrow().cases().get(0);

        assertThat(only.verdict()).isEqualTo(expected);
        assertThat(only.reason()).isEqualTo(reason);
    }

    @Test
    void aMethodThatAGroupLostIsMissingAndAMetricThatAForkLacksIsNotChecked() throws IOException {
        base.members = Map.of("read", 1.0, "write", 1.0);
        next.members = Map.of("read", 1.0, "peek", 1.0);
        next.bytes = -1;
        metrics = Set.of(ExtraMetric.ALLOCATION);

        assertThat(outcomes(compare("first", null).orElseThrow()))
                .containsExactly(
                        "first unchanged",
                        "first:read unchanged",
                        "first:write missing",
                        "first:allocation inconclusive");
    }
}
