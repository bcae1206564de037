package dev.tensormark.lockstep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.build.Side;
import dev.tensormark.fork.Interruption;
import dev.tensormark.plan.Selection;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole comparisons with made-up sides and a made-up clock. */
class LockstepTest {
    private final AtomicLong clock = new AtomicLong();
    private final List<String> turns = new ArrayList<>();
    private final FakeSide base = new FakeSide("base", clock, turns);
    private final FakeSide next = new FakeSide("new", clock, turns);
    private Duration maxTime = Duration.ofSeconds(30);
    private int interruptedAfterTurns = Integer.MAX_VALUE;

    @ParameterizedTest
    @CsvSource({"1.2, REGRESSED", "1, UNCHANGED", "0.8, IMPROVED"})
    void aClearCaseEndsEarlyWithItsRatio(double ratio, Verdict verdict) throws IOException {
        next.cost = age -> ratio * 1e-4;
        CaseVerdict only = compare("first", null).orElseThrow().cases().get(0);
        assertThat(only.verdict()).isEqualTo(verdict);
        assertThat(only.estimate().ratio())
                .isCloseTo(ratio, within(0.02))
                .isBetween(only.estimate().low(), only.estimate().high());
        assertThat(Duration.ofNanos(clock.get())).isLessThan(maxTime.dividedBy(2));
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
        assertThat(base.closed).isEqualTo(2);
    }

    @Test
    void aBenchmarkThatWentAwayFailsAndTooLittleTimeIsUndecided() throws IOException {
        next.listed.set(0, FakeSide.benchmark("third"));
        maxTime = Duration.ofMillis(100);
        Verdicts verdicts = compare("", null).orElseThrow();
        assertThat(outcomes(verdicts)).containsExactly("first missing", "second inconclusive", "third added");
        assertThat(verdicts.fail()).isTrue();
        assertThat(next.forks).isEqualTo(1);
        assertThatThrownBy(() -> compare("first", null)).hasMessageContaining("no case in common");
    }

    @Test
    void anInterruptionGivesNoVerdict() throws IOException {
        interruptedAfterTurns = 10;
        assertThat(compare("", null)).isEmpty();
    }

    private Optional<Verdicts> compare(String pattern, String shard) throws IOException {
        AbRequest request = new AbRequest(
                new Selection(List.of(pattern), List.of(), shard), null, null, 0.05, new Pace(maxTime, null));
        Interruption interruption = new Interruption() {
            @Override
            public boolean isRequested() {
                return turns.size() > interruptedAfterTurns;
            }

            @Override
            public boolean wasTheCause() {
                return isRequested();
            }
        };
        try (Lockstep lockstep = new Lockstep(
                request, (role, side) -> role.equals("base") ? base : next, clock::get, interruption, line -> {})) {
            return lockstep.compareUnlocked(Side.ofThisJar(), Side.ofThisJar());
        }
    }

    private static List<String> outcomes(Verdicts verdicts) {
        return verdicts.cases().stream()
                .map(one -> one.id().method() + " " + one.verdict())
                .toList();
    }
}
