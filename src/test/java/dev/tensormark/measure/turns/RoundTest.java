package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.measure.Steadying;
import dev.tensormark.plan.Profile;
import dev.tensormark.result.CaseId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTest {
    private final AtomicLong clock = new AtomicLong();
    private final List<String> turns = new ArrayList<>();
    private final FakeSide first = new FakeSide("first", clock, turns);
    private final FakeSide second = new FakeSide("second", clock, turns);
    private int processors = 2;

    @Test
    void theSidesAlternateAndMeasureTheSameRounds() throws SideFailure {
        List<ForkResult> results = run(null);
        assertThat(String.join(" ", turns) + " ").matches("(first second )+");
        assertThat(results.get(0).turns(""))
                .hasSizeGreaterThan(10)
                .hasSameSizeAs(results.get(1).turns(""));
    }

    @Test
    void nothingIsMeasuredWhileEitherCompilerWorks() throws SideFailure {
        second.compilesFor = 0.8;
        second.cost = age -> age < 0.8 ? 1e-3 : 1e-4;
        assertThat(run(null).get(1).turns("")).allMatch(turn -> turn.cost() < 2e-4);
    }

    @Test
    void aGivenWarmUpIsServedByEachSide() throws SideFailure {
        first.cost = age -> age < 2.9 ? 1e-3 : 1e-4;
        assertThat(run(Duration.ofSeconds(3)).get(0).turns("")).allMatch(turn -> turn.cost() < 2e-4);
    }

    @Test
    void aSideThatStaysBusyAndCannotBeSuspendedIsMarked() throws SideFailure {
        first.canBeSuspended = false;
        first.restless = true;
        assertThat(run(null)).extracting(fork -> fork.log().restless()).containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource({"1, 20, 22", "2, 10, 13"})
    void theSidesWarmUpAtOnceWhereEachHasAProcessor(int processors, double leastSeconds, double mostSeconds)
            throws SideFailure {
        this.processors = processors;
        List<ForkResult> results = run(Duration.ofSeconds(10));
        assertThat(clock.get() / 1e9 - results.get(0).seconds() - results.get(1).seconds())
                .isBetween(leastSeconds, mostSeconds);
    }

    @Test
    void turnsThatCompilingSlowedDoNotCountAgainstSharing() throws SideFailure {
        for (FakeSide side : List.of(first, second)) {
            side.compilesFor = 0.6;
            side.cost = age -> age < 0.6 ? 1e-4 * Math.exp(10 * (0.6 - age)) : 1e-4;
        }

        List<ForkResult> results = run(Duration.ofSeconds(2));

        assertThat(clock.get() / 1e9 - results.get(0).seconds() - results.get(1).seconds())
                .isLessThan(2.9);
    }

    @ParameterizedTest
    @CsvSource({"0.1, 20", "2, 32", "500, 100"})
    void aTurnHoldsSixteenCallsWithinItsBounds(double callMillis, long turnMillis) throws SideFailure {
        first.spread = 0;
        first.cost = age -> callMillis / 1e3;
        assertThat(run(null).get(0).log().timedTurn()).isCloseTo(Duration.ofMillis(turnMillis), Duration.ofMillis(1));
    }

    @ParameterizedTest
    @CsvSource({"4, true", "6, false"})
    void aPairIsTimedForAThousandCallsIfItCanAffordThem(double callMillis, boolean enough) throws SideFailure {
        first.cost = age -> callMillis / 1e3;
        second.cost = first.cost;
        assertThat(run(null)).allMatch(fork -> (fork.calls() >= 1000) == enough);
    }

    @Test
    void aWarmUpOfZeroTimesTheFirstCall() throws SideFailure {
        first.cost = age -> age == 0 ? 1e-3 : 1e-4;
        assertThat(run(Duration.ZERO).get(0).turns("").get(0).cost()).isGreaterThan(9e-4);
    }

    @Test
    void anyNumberOfSidesServeTheirDeclaredTimeInEqualTurns() throws SideFailure {
        FakeSide third = new FakeSide("third", clock, turns);
        third.cost = age -> 0.01;
        List<ForkSpec> specs = new ArrayList<>();
        for (FakeSide side : List.of(first, second, third)) {
            side.warmUp = new Declared.Phase(0, Duration.ZERO, 1);
            side.measurement = new Declared.Phase(3, Duration.ofSeconds(1), 1);
            specs.add(ForkSpec.of(
                    side,
                    FakeSide.benchmark("first").id(Map.of()),
                    Profile.of("", Map.of()).entries().get(0)));
        }

        int timed = new DeclaredRound(specs, FakeSide.machine(2, clock), true, false).run();

        assertThat(timed).isEqualTo(30);
        assertThat(String.join(" ", turns) + " ").isEqualTo("first second third ".repeat(31));
    }

    private List<ForkResult> run(Duration warmUp) throws SideFailure {
        return round(warmUp).run(Round.Least.warmUpOf(Duration.ZERO)).stream()
                .map(log -> ForkResult.of(log, EnumSet.allOf(Correction.class), "us/op"))
                .toList();
    }

    private Round round(Duration warmUp) throws SideFailure {
        CaseId id = FakeSide.benchmark("first").id(Map.of());
        Profile.Entry entry = Profile.of("", Map.of()).entries().get(0);
        return new Round(
                List.of(ForkSpec.of(first, id, entry), ForkSpec.of(second, id, entry)),
                new TimeLimits(null, warmUp),
                FakeSide.machine(processors, clock),
                Steadying.NONE,
                false);
    }
}
