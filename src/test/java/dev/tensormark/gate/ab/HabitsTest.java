package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.measure.turns.Declared;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Benchmarks that warm slowly or lean on their annotations get the ratio that plain JMH would reach. */
class HabitsTest extends Comparisons {
    @Test
    void aDeclaredWarmUpIsServedThoughTheScoresAreLevelEarlier() throws IOException {
        declareWarmUp(6, Duration.ofSeconds(1));
        base.cost = age -> age < 5 ? 3e-4 : 1e-4;
        next.cost = age -> age < 5 ? 3e-4 : 2e-4;
        assertVerdict(only(), Verdict.REGRESSED, 2);
    }

    @Test
    void aDeclaredWarmUpIsServedInFullThoughTheForksSlowEachOther() throws IOException {
        declareWarmUp(6, Duration.ofSeconds(1));
        base.rival = next;
        next.rival = base;
        base.besideItsRival = 1.7;
        next.besideItsRival = 1.7;
        next.cost = age -> age < 5.5 ? 1e-4 : 2e-4;
        assertVerdict(only(), Verdict.REGRESSED, 2);
    }

    @Test
    void aSmallLateChangeOnOneSideKeepsLaterPairsWarmingToo() throws IOException {
        declareWarmUp(10, Duration.ofSeconds(1));
        next.cost = age -> age < 7 ? 1e-4 : 1.1e-4;
        assertVerdict(only(), Verdict.REGRESSED, 1.1);
    }

    @Test
    void aLateChangeThatNoiseHidesIsFoundByTheFirstPairsRatio() throws IOException {
        declareWarmUp(10, Duration.ofSeconds(1));
        next.cost = age -> age > 9 ? 1.2e-4 : next.forks == 1 && (int) (age * 2) % 2 == 1 ? 1.4e-4 : 1e-4;
        assertVerdict(only(), Verdict.REGRESSED, 1.2);
    }

    @Test
    void aWarmUpDeclaredByAccidentIsCappedAndPaidOnce() throws IOException {
        declareWarmUp(10, null);
        CaseVerdict verdict = only();
        assertThat(verdict.pairs().get(0).baseFork().warmUpSeconds()).isBetween(20.0, 21.0);
        assertThat(verdict.pairs().get(1).baseFork().warmUpSeconds()).isLessThan(2);
        assertThat(verdict.notes()).singleElement().asString().contains("1 min 40 s", "20 s");
    }

    @Test
    void aSlowWarmerGetsWhatItNeedsWithNothingDeclared() throws IOException {
        for (FakeSide side : List.of(base, next)) {
            side.compilesFor = 8;
        }
        base.cost = age -> age < 8 ? 1e-3 : 1e-4;
        next.cost = age -> age < 8 ? 1e-3 : 1.2e-4;
        assertVerdict(only(), Verdict.REGRESSED, 1.2);
    }

    @Test
    void scoresThatCreepTooSlowlyToSeeAtFirstAreWarmedAgain() throws IOException {
        next.cost = age -> 1e-4 * Math.max(1, 1.3 - 0.02 * age);
        assertVerdict(only(), Verdict.UNCHANGED, 1);
    }

    @Test
    void scoresThatNeverLevelOffGetNoVerdict() throws IOException {
        base.cost = age -> 1e-4 * (1 + age);
        next.cost = base.cost;
        assertUndecided(only(), "still moving");
        assertThat(Duration.ofNanos(clock.get())).isLessThan(Duration.ofMinutes(5));
    }

    @Test
    void aNewSideThatOnlyGetsSlowerRegresses() throws IOException {
        next.cost = age -> 1e-4 * (1 + age);
        assertThat(only().verdict()).isEqualTo(Verdict.REGRESSED);
    }

    @Test
    void aGivenWarmUpReplacesTheDeclaredOneButMovingScoresAreStillNamed() throws IOException {
        declareWarmUp(6, Duration.ofSeconds(1));
        warmUp = Duration.ZERO;
        assertThat(only().pairs()).allMatch(pair -> pair.baseFork().warmUpSeconds() == 0);
        base.cost = age -> 1e-4 * (3 - age);
        next.cost = base.cost;
        assertUndecided(only(), "Give a longer --warmup");
    }

    @Test
    void tooLittleTimeForTheDeclaredWarmUpIsNoAllClear() throws IOException {
        declareWarmUp(15, Duration.ofSeconds(1));
        maxTime = Duration.ofSeconds(10);
        assertUndecided(only(), "no time for the warm-up that it declares");
    }

    @Test
    void aCostThatGrowsWithinAnIterationCountsOverAWholeOne() throws IOException {
        base.withinIteration = seconds -> 1;
        next.withinIteration = seconds -> seconds < 0.2 ? 1 : 2;
        assertVerdict(only(), Verdict.REGRESSED, 1.67);
    }

    @Test
    void aCostThatGrowsThroughEveryIterationStillGetsWarm() throws IOException {
        base.withinIteration = seconds -> 1 + 3 * seconds;
        next.withinIteration = base.withinIteration;
        declareWarmUp(1, Duration.ofSeconds(3));
        CaseVerdict verdict = only();
        assertVerdict(verdict, Verdict.UNCHANGED, 1);
        assertThat(verdict.pairs()).allMatch(pair -> pair.baseFork().warmUpSeconds() < 10);
    }

    @Test
    void aCostAtTheStartOfAnIterationCountsOnce() throws IOException {
        base.withinIteration = seconds -> 1;
        next.withinIteration = seconds -> seconds == 0 ? 400 : 0.8;
        assertVerdict(only(), Verdict.IMPROVED, 0.833);
    }

    @Test
    void anIterationThatHadToBeCutIsNoAllClear() throws IOException {
        for (FakeSide side : List.of(base, next)) {
            side.withinIteration = seconds -> 1;
            side.warmUp = new Declared.Phase(1, Duration.ofSeconds(1), 1);
            side.measurement = new Declared.Phase(1, Duration.ofHours(1), 1);
        }
        assertUndecided(only(), "were cut to 30 s");
    }

    @ParameterizedTest
    @CsvSource({"0, REGRESSED, 4", "1, UNCHANGED, 1"})
    void singleShotsAreTakenAsDeclared(int warmUpShots, Verdict verdict, double ratio) throws IOException {
        list("ss", 1);
        declareWarmUp(warmUpShots, null);
        base.cost = age -> age == 0 ? 0.05 : 0.001;
        next.cost = age -> age == 0 ? 0.2 : 0.001;
        assertVerdict(only(), verdict, ratio);
        assertThat(turns).hasSize(2 * base.forks * (warmUpShots + 1));
    }

    @ParameterizedTest
    @CsvSource({"1, false", "1.1, true", "30, true"})
    void onlyUnevenThreadsTakeWholeIterationsAsTurns(double unevenness, boolean whole) throws IOException {
        list("avgt", 2);
        next.unevenness = () -> unevenness;
        assertThat(only().pairs()).allMatch(pair -> (pair.newFork().seconds() >= 2) == whole);
    }

    @Test
    void aThreadThatStandsStillForOneShortTurnIsNoSlowdown() throws IOException {
        list("avgt", 2);
        AtomicInteger turn = new AtomicInteger();
        next.unevenness = () -> turn.incrementAndGet() % 5 == 0 ? 30 : 1;
        CaseVerdict verdict = only();
        assertVerdict(verdict, Verdict.UNCHANGED, 1);
        assertThat(verdict.notes()).anyMatch(note -> note.contains("one thread stood still"));
    }

    @Test
    void threadsThatStarveOnlyAfterTheTrialTurnsGetLongerTurnsInLaterPairs() throws IOException {
        list("avgt", 2);
        warmUp = Duration.ofMillis(100);
        AtomicInteger turn = new AtomicInteger();
        // The first fork's warm-up and trial turns are even, and so are all turns of later forks.
        next.unevenness = () -> next.forks == 1 && turn.incrementAndGet() > 7 ? 30 : 1;

        assertThat(only().pairs().get(0).ratio()).isBetween(1.0, 1.1);
        assertThat(recordings.get(0).pairs().subList(0, 2))
                .extracting(pair -> pair.next().timed().get(0).orderedSeconds())
                .containsExactly(0.02, 0.16);
    }

    @Test
    void aStallInEveryThousandthCallIsMetEvenIfCallsAreSlow() throws IOException {
        base.cost = age -> 3e-3;
        next.cost = base.cost;
        next.everyThousandth = 200;
        assertThat(only().verdict()).isEqualTo(Verdict.REGRESSED);
    }

    @Test
    void aCompilerThatNeverRestsDoesNotHoldUpLevelScores() throws IOException {
        base.compilesFor = 1000;
        next.compilesFor = 1000;
        assertVerdict(only(), Verdict.UNCHANGED, 1);
    }

    @Test
    void eachMemberOfAGroupIsJudged() throws IOException {
        base.members = Map.of("read", 1.0, "write", 2.0);
        next.members = Map.of("read", 1.0, "write", 6.0);
        assertThat(outcomes(compare("first", null).orElseThrow()))
                .containsExactly("first unchanged", "first:read unchanged", "first:write regressed");
    }

    private void declareWarmUp(int iterations, Duration time) {
        base.warmUp = new Declared.Phase(iterations, time, 1);
        next.warmUp = base.warmUp;
    }

    private void list(String mode, int threads) {
        Stream.of(base, next).forEach(side -> side.listed.set(0, new Listed("a.B.first", mode, threads, Map.of())));
    }

    private CaseVerdict only() throws IOException {
        return compare("first", null).orElseThrow().cases().get(0);
    }

    private static void assertVerdict(CaseVerdict found, Verdict verdict, double ratio) {
        assertThat(found.verdict()).as("%s", found).isEqualTo(verdict);
        assertThat(found.estimate().ratio()).isCloseTo(ratio, within(0.02 * ratio));
    }

    private static void assertUndecided(CaseVerdict found, String reason) {
        assertThat(found.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(found.notes()).anyMatch(note -> note.contains(reason));
    }
}
