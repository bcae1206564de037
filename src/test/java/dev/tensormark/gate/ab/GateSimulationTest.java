package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.gate.Criteria;
import dev.tensormark.measure.turns.ForkLog;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.measure.turns.PairLog;
import dev.tensormark.measure.turns.Score;
import dev.tensormark.measure.turns.TakenTurn;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.measure.turns.WarmUp;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Risk;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The stopping rule's error rates, by seeded simulation. A pair is drawn from the noise at hand and its sides are swapped at
 * random, as alternating the first side does. Prints the rates that the docs quote.
 */
@Tag("slow")
class GateSimulationTest {
    private static final Duration PAIR = Duration.ofSeconds(5);
    private static final IntToDoubleFunction SAME = GateSimulationTest::same;

    private final Map<IntToDoubleFunction, Map<double[], ForkResult>> forks = new HashMap<>();
    private final Random random = new Random(30);

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void holdsItsRatesOnRecordedNoise(int cases) throws IOException {
        String recording = System.getProperty("tensormark.test.noise");
        assumeTrue(recording != null, "needs -Dtensormark.test.noise=FILE");
        ObjectMapper json = new ObjectMapper();
        List<double[][]> noise = new ArrayList<>();
        json.readTree(new File(recording))
                .get("benchmarks")
                .forEach(pairs -> noise.addAll(List.of(json.convertValue(pairs, double[][][].class))));

        assertThat(rate("recorded, same code", Change.REGRESSED, 300, noise, SAME, 0.05, cases))
                .isLessThanOrEqualTo(0.01 / cases);
        assertThat(rate("recorded, 10%", Change.REGRESSED, 200, noise, turn -> 1.1, 0.05, cases))
                .isGreaterThanOrEqualTo(0.95);
    }

    @ParameterizedTest
    @CsvSource({"0.02, 1, 1.1", "0.04, 1, 1.1", "0.04, 20, 1.15", "0.08, 1, 1.2"})
    void holdsItsRatesWherePairsDifferAsRealOnesDo(double deviation, int cases, double slowdown) {
        List<double[][]> noise = generated(deviation);

        assertThat(rate(deviation + ", same code", Change.REGRESSED, 1000, noise, SAME, 0.05, cases))
                .isLessThanOrEqualTo(0.01 / cases);
        assertThat(rate(deviation + ", " + slowdown, Change.REGRESSED, 200, noise, turn -> slowdown, 0.05, cases))
                .isGreaterThanOrEqualTo(0.9);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.02, 0.04, 0.08})
    void aSlowdownOfTheThresholdIsSeldomClearedAndOneOfTwiceThatHardlyEver(double deviation) {
        List<double[][]> noise = generated(deviation);

        assertThat(rate(deviation + ", 5%", Change.UNCHANGED, 1500, noise, turn -> 1.05, 0.05, 1))
                .isLessThanOrEqualTo(0.05);
        assertThat(rate(deviation + ", 10%", Change.UNCHANGED, 500, noise, turn -> 1.1, 0.05, 1))
                .isLessThanOrEqualTo(0.002);
        assertThat(rate(deviation + ", same code", Change.UNCHANGED, 200, noise, SAME, 0.05, 20))
                .isGreaterThanOrEqualTo(deviation < 0.05 ? 0.95 : 0.7);
    }

    /** With no threshold to hide behind, only the accounting for the looks keeps the alarms down. */
    @Test
    void repeatedLooksDoNotRaiseFalseAlarms() {
        assertThat(rate("no threshold", Change.REGRESSED, 1500, generated(0.04), SAME, 0, 1))
                .isLessThanOrEqualTo(0.01);
    }

    @Test
    void aCostInOneTurnOfTenIsCaught() {
        assertThat(rate("a stall", Change.REGRESSED, 200, generated(0.02), turn -> turn % 10 == 0 ? 2.5 : 1, 0.05, 1))
                .isGreaterThanOrEqualTo(0.95);
    }

    private double rate(
            String name,
            Change wanted,
            int runs,
            List<double[][]> noise,
            IntToDoubleFunction slowdown,
            double threshold,
            int cases) {
        Conditions conditions = new Conditions(
                new CaseId("a.B.c", "avgt", 1, Map.of()),
                new Criteria(threshold, Map.of(), Risk.ofOneCaseIn(cases)),
                new TimeLimits(null, null),
                Duration.ZERO,
                false,
                false,
                false);
        int found = 0;
        int pairs = 0;
        for (int run = 0; run < runs; run++) {
            StoppingRule rule = new StoppingRule(conditions);
            for (; !rule.isOver(); pairs++) {
                double[][] pair = noise.get(random.nextInt(noise.size()));
                int side = random.nextInt(2);
                ForkResult base = fork(pair[side], SAME);
                ForkResult next = fork(pair[1 - side], slowdown);
                rule.add(new ForkPair(new PairLog(base.log(), next.log(), PAIR, null), base, next), false);
            }
            found += rule.tests().get(0).result().orElseThrow().change() == wanted ? 1 : 0;
        }
        System.out.printf(
                Locale.ROOT,
                "%s, %d cases: %s %.3f, after %.1f pairs%n",
                name,
                cases,
                wanted,
                1.0 * found / runs,
                1.0 * pairs / runs);
        return 1.0 * found / runs;
    }

    /** Turns are of one length, so a slow machine fits fewer calls into one. */
    private ForkResult fork(double[] costs, IntToDoubleFunction slowdown) {
        return forks.computeIfAbsent(slowdown, unseen -> new IdentityHashMap<>())
                .computeIfAbsent(costs, unseen -> {
                    List<Score> scores = IntStream.range(0, costs.length)
                            .mapToObj(i -> {
                                PairedCosts.Turn turn =
                                        new PairedCosts.Turn(costs[i] * slowdown.applyAsDouble(i), 0.02 / costs[i]);
                                return new Score(
                                        turn,
                                        "s/op",
                                        turn.cost() * turn.operations(),
                                        1000,
                                        0,
                                        true,
                                        false,
                                        1,
                                        Map.of(),
                                        Map.of(),
                                        0,
                                        new Score.Paused(0, 0, 0, 0),
                                        Map.of());
                            })
                            .toList();
                    List<TakenTurn> timed = scores.stream()
                            .map(score -> new TakenTurn(score, 0.02, false))
                            .toList();
                    return new ForkResult(
                            new ForkLog(List.of(), timed, true, false, false, false, null, 0, Map.of()),
                            new WarmUp(),
                            scores);
                });
    }

    /** A machine whose speed jumps by half, pairs that differ by this much, turns by 3%, and a hiccup in one turn of 100. */
    private List<double[][]> generated(double deviation) {
        return Stream.generate(() -> {
                    double[][] pair = new double[2][10];
                    double[] fork = {1, Math.exp(deviation * random.nextGaussian())};
                    double machine = 1;
                    for (int turn = 0; turn < 20; turn++) {
                        machine = random.nextInt(20) == 0 ? 2.5 - machine : machine;
                        pair[turn % 2][turn / 2] = machine
                                * fork[turn % 2]
                                * Math.exp(0.03 * random.nextGaussian())
                                * (random.nextInt(100) == 0 ? 1.5 : 1);
                    }
                    return pair;
                })
                .limit(1000)
                .toList();
    }

    private static double same(int unusedTurn) {
        return 1;
    }
}
