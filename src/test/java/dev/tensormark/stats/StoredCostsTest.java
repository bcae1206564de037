package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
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

    /** Seeded suites of 30 cases with 5 forks a side. Welch's test alone raises about 2 false alarms in 100 of the unlike ones. */
    @ParameterizedTest
    @CsvSource({"0.05, 0.05, ALIKE, 0.9", "0.01, 0.1, UNLIKE, 0", "0.1, 0.03, UNLIKE, 0"})
    void theSuiteShowsWhichTestHoldsItsRate(double baseSpread, double newSpread, Spreads usual, double leastCaught) {
        Random random = new Random(15);
        int suites = 300;
        int alarms = 0;
        int caught = 0;
        for (int suite = 0; suite < suites; suite++) {
            List<double[][]> cases = Stream.generate(() -> DoubleStream.of(baseSpread, newSpread)
                            .mapToObj(spread -> DoubleStream.generate(() -> Math.exp(spread * random.nextGaussian()))
                                    .limit(5)
                                    .toArray())
                            .toArray(double[][]::new))
                    .limit(30)
                    .toList();
            Spreads spreads = Spreads.of(
                    cases.stream().map(one -> new Spreads.Forks(one[0], one[1])).toList());
            BiPredicate<double[][], Double> regressed = (one, slowdown) -> StoredCosts.byForks(
                                    slowdown * StoredCosts.geometricMean(one[1]) / StoredCosts.geometricMean(one[0]),
                                    one[0],
                                    one[1],
                                    Risk.ofOneCaseIn(30),
                                    spreads)
                            .judge(0.05)
                    == Change.REGRESSED;
            alarms += cases.stream().anyMatch(one -> regressed.test(one, 1.0)) ? 1 : 0;
            caught += regressed.test(cases.get(0), 1.3) ? 1 : 0;
            assertThat(spreads).isIn(usual, Spreads.UNKNOWN);
        }

        // 300 suites cannot tell 1 in 100 from 2.
        assertThat(alarms).isLessThanOrEqualTo(6);
        assertThat(caught).isGreaterThanOrEqualTo((int) (leastCaught * suites));
    }
}
