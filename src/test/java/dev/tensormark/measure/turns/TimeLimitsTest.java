package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeLimitsTest {
    private static final TimeLimits USUAL = new TimeLimits(Duration.ofSeconds(30), null);

    @ParameterizedTest
    @CsvSource({"400, 1000", "2400, 1200", "9000, 1500"})
    void aPairIsTimedForHalfOfItsPreparationWithinBounds(long preparation, long millis) {
        assertThat(USUAL.timing(Duration.ofMillis(preparation))).hasMillis(millis);
    }

    @Test
    void aShortLimitDoesNotMakeASlowStartAHang() {
        assertThat(USUAL.patience()).hasSeconds(60);
        assertThat(new TimeLimits(null, null).patience()).hasMinutes(2);
        assertThat(new TimeLimits(Duration.ofMillis(100), null).patience()).hasSeconds(20);
    }

    @ParameterizedTest
    @CsvSource({"0, 30", "280, 2", "295, 0", "400, 0"})
    void withoutALimitACaseHasFiveMinutes(int spent, int pairsLeft) {
        assertThat(new TimeLimits(null, null).pairsLeft(Duration.ofSeconds(spent), Duration.ofSeconds(10)))
                .isEqualTo(pairsLeft);
    }
}
