package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredCostsTest {
    private static final Risk RISK = new Risk(0.025);

    /** Logarithms 0, 1, 2 on both sides: a variance of 1, 4 degrees of freedom, and t = 2.776445 from tables. */
    @Test
    void forksGiveWelchsInterval() {
        double[] costs = {1, Math.E, Math.E * Math.E};
        assertThat(Math.log(StoredCosts.byForks(2, costs, costs, RISK).high() / 2))
                .isCloseTo(2.776445 * Math.sqrt(2.0 / 3), within(1e-5));
    }

    /** With 2 degrees of freedom t = 4.302653, and one more run adds its own variance. */
    @Test
    void runsGiveAPredictionInterval() {
        Interval interval = StoredCosts.byRuns(
                new double[] {1, Math.E, Math.E * Math.E}, new double[] {Math.E}, new double[0], RISK);
        assertThat(interval.ratio()).isCloseTo(1, within(1e-12));
        assertThat(Math.log(interval.high())).isCloseTo(4.302653 * Math.sqrt(1 + 1.0 / 3), within(1e-5));
    }

    @ParameterizedTest
    @CsvSource({
        "1.10, 1.01, 1.20, REGRESSED", "1.10, 0.99, 1.22, INCONCLUSIVE", "1.03, 1.02, 1.04, UNCHANGED",
        "1.04, 1.01, 1.07, INCONCLUSIVE", "0.90, 0.82, 0.99, IMPROVED", "0.95, 0.88, 1.03, UNCHANGED"
    })
    void aChangeMustBeRealAndLarge(double ratio, double low, double high, Change expected) {
        assertThat(new Interval(ratio, low, high).judge(0.05)).isEqualTo(expected);
    }
}
