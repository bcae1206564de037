package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeLimitsTest {
    private static final TimeLimits USUAL = new TimeLimits(Duration.ofSeconds(30), null);

    @ParameterizedTest
    @CsvSource({"0, 20", "1, 50", "500, 100"})
    void aTurnHoldsFiftyCallsWithinItsBounds(long callMillis, long turnMillis) {
        assertThat(TimeLimits.turnFor(Duration.ofMillis(callMillis))).hasMillis(turnMillis);
    }

    @ParameterizedTest
    @CsvSource({"400, 100, 900", "3600, 100, 1200", "9000, 100, 1500", "400, 4000, 4000", "400, 6000, 900"})
    void aPairMeasuresLongerForARareCostOnlyIfItCanAffordTo(long preparation, long forRareCosts, long millis) {
        assertThat(USUAL.measurement(Duration.ofMillis(preparation), Duration.ofMillis(forRareCosts)))
                .hasMillis(millis);
    }

    @Test
    void aShortLimitDoesNotMakeASlowStartAHang() {
        assertThat(USUAL.patience()).hasSeconds(60);
        assertThat(new TimeLimits(null, null).patience()).hasMinutes(2);
        assertThat(new TimeLimits(Duration.ofMillis(100), null).patience()).hasSeconds(20);
    }

    @ParameterizedTest
    @CsvSource({
        "109, 100, false, false",
        "110, 11, false, false",
        "110, 12, true, false",
        "280, 5, false, false",
        "295, 5, false, true"
    })
    void withoutALimitACaseHasAShareOfBothTimeAndPairsAndAtMostFiveMinutes(
            int seconds, int pairs, boolean hadShare, boolean spent) {
        TimeLimits limits = new TimeLimits(null, null);

        assertThat(limits.hasHadItsShare(Duration.ofSeconds(seconds), pairs)).isEqualTo(hadShare);
        assertThat(limits.isSpent(Duration.ofSeconds(seconds), Duration.ofSeconds(10)))
                .isEqualTo(spent);
    }
}
