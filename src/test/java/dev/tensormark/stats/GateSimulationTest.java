package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.stats.PairedCosts.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The gate's error rates, by seeded simulation. A pair is drawn from the noise at hand and its sides are swapped at
 * random, as alternating the first side does. Prints the rates that the docs quote.
 */
class GateSimulationTest {
    /** What 30 seconds give a fast benchmark. */
    private static final int PAIRS = 14;

    private static final int SUITES = 1000;

    private final Map<IntToDoubleFunction, IdentityHashMap<double[], List<Turn>>> made = new HashMap<>();
    private final Random random = new Random(30);
    private int halfwayAt;

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void holdsItsRatesOnRecordedNoise(int cases) throws IOException {
        String recording = System.getProperty("tensormark.test.noise");
        assumeTrue(recording != null, "needs -Dtensormark.test.noise=FILE");
        Path file = Path.of(recording);
        ObjectMapper json = new ObjectMapper();
        List<List<double[][]>> benchmarks = new ArrayList<>();
        json.readTree(file.toFile())
                .get("benchmarks")
                .forEach(pairs -> benchmarks.add(List.of(json.convertValue(pairs, double[][][].class))));
        checkRates("recorded", benchmarks, cases);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void holdsItsRatesOnGeneratedNoise(int cases) {
        checkRates("generated", List.of(generatedPairs()), cases);
    }

    /** With no threshold to hide behind, only the accounting for looks and cases keeps the alarms down. */
    @Test
    void repeatedLooksDoNotRaiseFalseAlarms() {
        List<double[][]> noise = generatedPairs();
        assertThat(rate(() ->
                        IntStream.range(0, 5).anyMatch(i -> verdict(noise, turn -> 1, 0, 5, 40) == Change.REGRESSED)))
                .isLessThanOrEqualTo(0.01);
    }

    @Test
    void aLookHalfwayDoesNotRaiseThemEither() {
        halfwayAt = 6;
        List<double[][]> noise = generatedPairs();
        // The rate is near its bound here, so it takes more suites to tell them apart.
        assertThat(rate(10 * SUITES, () -> verdict(noise, turn -> 1, 0, 1, 12) == Change.REGRESSED))
                .isLessThanOrEqualTo(0.01);
    }

    @Test
    void aCostInOneTurnOfTenIsNotHiddenByTheTypicalTurn() {
        List<double[][]> noise = generatedPairs();
        assertThat(rate(() -> verdict(noise, turn -> turn % 10 == 0 ? 2.5 : 1, 0.05, 1, PAIRS) == Change.REGRESSED))
                .isGreaterThanOrEqualTo(0.95);
    }

    private void checkRates(String name, List<List<double[][]>> benchmarks, int cases) {
        Supplier<List<double[][]>> any = () -> benchmarks.get(random.nextInt(benchmarks.size()));
        double falseAlarms = rate(() -> IntStream.range(0, cases)
                .anyMatch(i -> verdict(any.get(), turn -> 1, 0.05, cases, PAIRS) == Change.REGRESSED));
        double tenCaught = rate(() -> verdict(any.get(), turn -> 1.10, 0.05, cases, PAIRS) == Change.REGRESSED);
        double threeCaught = rate(() -> verdict(any.get(), turn -> 1.03, 0.01, cases, PAIRS) == Change.REGRESSED);
        double falseAtOne = rate(() -> IntStream.range(0, cases)
                .anyMatch(i -> verdict(any.get(), turn -> 1, 0.01, cases, PAIRS) == Change.REGRESSED));
        System.out.printf(
                Locale.ROOT,
                "%s noise, %d cases: false alarms %.3f, 10%% caught %.3f; at 1%%: false alarms %.3f, 3%% caught %.3f%n",
                name,
                cases,
                falseAlarms,
                tenCaught,
                falseAtOne,
                threeCaught);
        assertThat(falseAlarms).isLessThanOrEqualTo(0.01);
        assertThat(tenCaught).isGreaterThanOrEqualTo(0.95);
        assertThat(falseAtOne).isLessThanOrEqualTo(0.01);
        assertThat(threeCaught).isGreaterThanOrEqualTo(cases == 1 ? 0.95 : 0.8);
    }

    private Change verdict(
            List<double[][]> noise, IntToDoubleFunction slowdown, double threshold, int cases, int mostPairs) {
        PairedCosts costs = new PairedCosts(threshold, Risk.ofOneCaseIn(cases));
        while (costs.pairs() < mostPairs) {
            double[][] pair = noise.get(random.nextInt(noise.size()));
            int base = random.nextInt(2);
            costs.add(turns(pair[base], GateSimulationTest::same), turns(pair[1 - base], slowdown));
            Optional<PairedCosts.Finding> early = costs.earlyFinding();
            if (early.isPresent()) {
                return early.get().change();
            }
            Change halfway = costs.pairs() == halfwayAt
                    ? costs.halfwayFinding().orElseThrow().change()
                    : Change.INCONCLUSIVE;
            if (halfway != Change.INCONCLUSIVE) {
                return halfway;
            }
        }
        return costs.lastFinding().orElseThrow().change();
    }

    /** Turns are of one length, so a slow machine fits fewer operations into one. */
    private List<Turn> turns(double[] costs, IntToDoubleFunction slowdown) {
        return made.computeIfAbsent(slowdown, unseen -> new IdentityHashMap<>())
                .computeIfAbsent(
                        costs,
                        unseen -> IntStream.range(0, costs.length)
                                .mapToObj(i -> new Turn(costs[i] * slowdown.applyAsDouble(i), 1 / costs[i]))
                                .toList());
    }

    /** A machine whose speed jumps by half, forks that differ by 1%, turns by 3%, and a hiccup in one turn of 50. */
    private List<double[][]> generatedPairs() {
        return Stream.generate(() -> {
                    double[][] pair = new double[2][30];
                    double[] fork = {1 + 0.01 * random.nextGaussian(), 1 + 0.01 * random.nextGaussian()};
                    double machine = 1;
                    for (int turn = 0; turn < 60; turn++) {
                        machine = random.nextInt(20) == 0 ? 2.5 - machine : machine;
                        pair[turn % 2][turn / 2] = machine
                                * fork[turn % 2]
                                * Math.exp(0.03 * random.nextGaussian())
                                * (random.nextInt(50) == 0 ? 2 : 1);
                    }
                    return pair;
                })
                .limit(500)
                .toList();
    }

    private static double same(int turn) {
        return 1;
    }

    private static double rate(BooleanSupplier trial) {
        return rate(SUITES, trial);
    }

    private static double rate(int suites, BooleanSupplier trial) {
        return IntStream.range(0, suites).filter(i -> trial.getAsBoolean()).count() / (double) suites;
    }
}
