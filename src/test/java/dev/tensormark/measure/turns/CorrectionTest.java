package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.stats.PairedCosts;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionTest {

    @ParameterizedTest
    @CsvSource({
        // Timed, bytes in the turn, and the time with the pause
        "0.010, 9900000, 0.109",
        "0.010, 100000, 0.060",
        "0.010, 0, 0.010",
        "0.010, -1, 0.110",
        "0.001, 9900000, 0.0109"
    })
    void aPauseBetweenTurnsCountsAsFarAsTheTimedCallsCausedIt(double timed, double bytes, double expected) {
        Score settled = corrected(false, turn(timed, bytes, new Score.Paused(0.1, 0, 1, 0)));
        assertThat(settled.seconds()).isCloseTo(expected, within(1e-9));
        assertThat(settled.turn().cost()).isCloseTo(expected / 100, within(1e-9));
        assertThat(settled.members().get("member")).isCloseTo(expected / 50, within(1e-9));
    }

    @Test
    void aPauseInsideATurnIsNotCountedTwice() {
        Score score = turn(0.11, 1e7, new Score.Paused(0, 0.1, 1, 0.5));
        assertThat(corrected(true, score)).isEqualTo(score);
    }

    @ParameterizedTest
    @CsvSource({
        "true, 0, 1, 0.9, 0.11",
        "true, 1, 0, 0.9, 0.11",
        "true, 0, 1, 0, 1.01",
        "false, 0, 1, 0.9, 1.01",
        "false, 1, 0, 0.9, 1.01"
    })
    void whereAPreTouchedHeapGrowsOnlyTheKernelsShareOfThePauseIsLeftOut(
            boolean preTouched, double before, double inTurn, double kernel, double expected) {
        Score grown = corrected(preTouched, turn(0.01 + inTurn, 1e12, new Score.Paused(before, inTurn, 2, kernel)));

        assertThat(grown.seconds()).isCloseTo(expected, within(1e-6));
    }

    /** As the first timed turn, which was to take 10 ms. */
    private static Score corrected(boolean preTouched, Score score) {
        TakenTurn warmUp = new TakenTurn(turn(0.01, 1e12, new Score.Paused(0, 0, 1, 0)), 0.01, false);
        ForkLog fork = new ForkLog(
                List.of(warmUp),
                List.of(new TakenTurn(score, 0.01, false)),
                true,
                preTouched,
                false,
                false,
                null,
                0,
                Map.of());
        return Correction.apply(EnumSet.allOf(Correction.class), fork).get(0);
    }

    /** Of 100 calls. */
    private static Score turn(double seconds, double bytes, Score.Paused seen) {
        return new Score(
                new PairedCosts.Turn(seconds / 100, 100),
                "us/op",
                seconds,
                100,
                0,
                true,
                false,
                1,
                Map.of("member", seconds / 50),
                Map.of(),
                bytes / 100,
                seen,
                Map.of());
    }
}
