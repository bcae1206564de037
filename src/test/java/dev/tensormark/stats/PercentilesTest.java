package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PercentilesTest {
    /** The values are 0 to n-1, so the answer is the index. */
    @ParameterizedTest
    @CsvSource({
        "1,50,0",
        "1,99,0",
        "4,50,1.5",
        "5,50,2",
        "40,95,37",
        "40,99,39",
        "11,95,10",
        "31,95,28",
        "51,99,50",
        "151,99,148"
    })
    void takesTheMedianOrTheSampleAtTheIndexRoundedToEven(int n, double percent, double expected) {
        double[] values = IntStream.range(0, n).asDoubleStream().toArray();
        assertThat(Percentiles.of(
                        percent, values, LongStream.generate(() -> 1).limit(n).toArray()))
                .isEqualTo(expected);
    }

    @Test
    void countedValuesAgreeWithTheSortedList() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            double[] values = random.doubles(1 + random.nextInt(30)).sorted().toArray();
            long[] counts = random.longs(values.length, 0, 6).toArray();
            counts[random.nextInt(counts.length)]++;
            double[] all = IntStream.range(0, values.length)
                    .mapToObj(i -> DoubleStream.generate(() -> values[i]).limit(counts[i]))
                    .flatMapToDouble(Function.identity())
                    .toArray();
            int n = all.length;
            assertThat(Percentiles.of(50, values, counts))
                    .isEqualTo(n % 2 == 1 ? all[n / 2] : (all[n / 2 - 1] + all[n / 2]) / 2);
            assertThat(Percentiles.of(95, values, counts)).isEqualTo(all[(int) Math.rint(0.95 * (n - 1))]);
        }
    }

    @ParameterizedTest
    @CsvSource({"50,11", "95,130", "99,662"})
    void needsTheSamplesOfTheBinomialRule(double percent, int samples) {
        assertThat(Percentiles.samplesNeeded(percent)).isEqualTo(samples);
    }
}
