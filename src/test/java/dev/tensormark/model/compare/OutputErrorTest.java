package dev.tensormark.model.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFacts.Kind;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputErrorTest {
    private static Tensor tensor(ElementType type, int columns, double... values) {
        Tensor tensor = Tensor.allocate(type, Shape.of(values.length / columns, columns));
        tensor.fill(DoubleStream.of(values).iterator()::nextDouble);
        return tensor;
    }

    private static OutputFacts compare(Tensor expected, Tensor actual) {
        OutputError error = new OutputError();
        error.add(new Pair(Value.of(expected), Value.of(actual), Pair.NO_PADDING));
        return error.toFacts("y", null);
    }

    private static OutputFacts compare(int columns, double[] expected, IntToDoubleFunction actual) {
        return compare(
                tensor(ElementType.FLOAT32, columns, expected),
                tensor(
                        ElementType.FLOAT32,
                        columns,
                        IntStream.range(0, expected.length).mapToDouble(actual).toArray()));
    }

    private static double[] drawn(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }

    @Test
    void evenNoiseCountsAgainstTheLargestValueThoughSomeLieNearZero() {
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            double[] logits = drawn(1000, place -> 3 * random.nextGaussian());
            OutputFacts found = compare(1000, logits, place -> logits[place] + 0.01 * random.nextGaussian());
            assertThat(found.maxRelativeError()).isBetween(0.002, 0.03);
            assertThat(found.minSnrDb()).isCloseTo(49.5, within(12.0));
        }
    }

    @Test
    void aTinyOutputThatIsNoSigmoidHasItsOwnScale() {
        Random random = new Random(7);
        assertThat(compare(8, drawn(64, place -> 1e-6 * random.nextGaussian()), place -> 0)
                        .maxRelativeError())
                .isCloseTo(1, within(1e-6));
    }

    @Test
    void aSigmoidNearZeroRaisesNoAlarm() {
        Random random = new Random(2);
        assertThat(compare(8, drawn(64, place -> 1e-8), place -> 9e-8).maxRelativeError())
                .isLessThan(AccuracyLimit.ROUNDING);
        double[] logits = drawn(800, place -> random.nextGaussian() - 2 * (place % 8));
        double[] scores = drawn(800, place -> 1 / (1 + Math.exp(-logits[place])));
        assertThat(compare(8, scores, place -> 1 / (1 + Math.exp(-logits[place] - 0.01 * random.nextGaussian())))
                        .maxRelativeError())
                .isLessThan(0.01);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-6, -1e-6, 7.3})
    void aChannelThatIsNearlyConstantRaisesNoAlarm(double constant) {
        Random random = new Random(3);
        double[] values = drawn(400, place -> place % 4 == 0 ? constant : random.nextGaussian());
        assertThat(compare(4, values, place -> values[place] + (place % 4 == 0 ? 2e-6 * random.nextGaussian() : 0))
                        .maxRelativeError())
                .isLessThan(AccuracyLimit.ROUNDING);
    }

    @Test
    void scoresThatShareTheirQuantizationWithBoxesAreSeenToBeLost() {
        Random random = new Random(4);
        double[] rows = drawn(500, place -> random.nextDouble() * (place % 5 == 4 ? 1 : 640));
        OutputFacts found = compare(5, rows, place -> 2.51 * Math.rint(rows[place] / 2.51));
        assertThat(found.maxRelativeError()).isGreaterThan(0.9);
        assertThat(found.example()).isEqualTo("[:, 4]");
    }

    @ParameterizedTest
    @CsvSource({"1, 0.88", "100, 0.005"})
    void noiseInTheBoxesDoesNotExcuseLostScores(int boxes, double score) {
        Random random = new Random(6);
        double[] rows = drawn(5 * boxes, place -> place % 5 == 4 ? score : 100 + 500 * random.nextDouble());
        assertThat(compare(5, rows, place -> place % 5 == 4 ? 0 : rows[place] + 0.3 * random.nextGaussian())
                        .maxRelativeError())
                .isGreaterThan(0.8);
    }

    @Test
    void boxesDoNotHideScoresOnOneLongAxis() {
        Random random = new Random(8);
        double[] flat = drawn(151_200, place -> random.nextDouble() * (place % 6 == 4 ? 1 : 640));
        assertThat(compare(flat.length, flat, place -> flat[place] * (place % 6 == 4 ? 0.88 : 1))
                        .maxRelativeError())
                .isCloseTo(0.12, within(0.001));
    }

    @Test
    void aMaskInEveryRowAndColumnHidesNothing() {
        Random random = new Random(5);
        double[] rows = drawn(
                400, place -> List.of(-1e9, -1000.0, random.nextGaussian()).get(random.nextInt(3)));
        assertThat(compare(20, rows, place -> rows[place] <= -1000 ? rows[place] : rows[place] / 2)
                        .maxRelativeError())
                .isCloseTo(0.5, within(0.01));
    }

    @ParameterizedTest
    @CsvSource({
        "-Infinity, NUMBERS",
        "-3.39e38, NUMBERS",
        "-1e38, OTHER_MASK",
        "0.5, OTHER_MASK",
        "Infinity, OTHER_MASK"
    })
    void sentinelsMustBeEqual(double actual, Kind kind) {
        assertThat(compare(2, new double[] {-Float.MAX_VALUE, 0.5}, place -> place == 0 ? actual : 0.5)
                        .compared())
                .isEqualTo(kind);
    }

    @Test
    void wholeNumbersAreLabels() {
        double[] rows = {0.93, 900, 0.51, 901};
        assertThat(compare(2, rows, place -> place == 1 ? 901 : rows[place]).compared())
                .isEqualTo(Kind.OTHER_LABELS);
        Tensor next = tensor(ElementType.INT64, 1, 0x1p60);
        next.memory().putLong(0, next.label(0) + 1);
        assertThat(compare(tensor(ElementType.INT64, 1, 0x1p60), next).compared())
                .isEqualTo(Kind.OTHER_LABELS);
    }

    @Test
    void theSameValuesInAnotherShapeDiffer() {
        double[] values = drawn(6, place -> place + 0.5);
        assertThat(compare(tensor(ElementType.FLOAT32, 2, values), tensor(ElementType.FLOAT32, 3, values))
                        .compared())
                .isEqualTo(Kind.OTHER_SHAPE);
    }

    @Test
    void signalAndNoiseAddUpOverAllCalls() {
        OutputError error = new OutputError();
        for (double[] call : new double[][] {{0.6, 0, 0.6, 0.1}, {0, 0.8, 0, 0.8}}) {
            error.add(new Pair(
                    Value.of(tensor(ElementType.FLOAT64, 2, call[0], call[1])),
                    Value.of(tensor(ElementType.FLOAT64, 2, call[2], call[3])),
                    Pair.NO_PADDING));
        }
        assertThat(error.toFacts("y", null).snr()).isEqualTo("20.0");
        assertThat(error.toFacts("y", null).maxRelativeError()).isCloseTo(1.0 / 8, within(1e-9));
    }
}
