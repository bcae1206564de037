package dev.tensormark.workload.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.workload.Nd4jBackend;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class MeterTest {
    private static final double[] ODD_VALUES = {
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e300, -0.0, 0.0, 1, 1, 2
    };

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 20, 50, 64, 1000})
    void agreesWithANaiveModel(int window) {
        Random random = new Random(window);
        AverageMeter meter = new AverageMeter(window);
        Deque<Double> recent = new ArrayDeque<>();
        double total = 0;
        long count = 0;
        for (int step = 0; step < 1500; step++) {
            // Mostly a few updates between reads, and sometimes more than the meter remembers.
            for (int left = random.nextInt(random.nextInt(10) == 0 ? 3 * window : 4); left > 0; left--) {
                double value = random.nextInt(2 * window + 2) == 0
                        ? ODD_VALUES[random.nextInt(ODD_VALUES.length)]
                        : Math.rint(random.nextGaussian() * 100) / 10;
                meter.update(value);
                recent.addLast(value);
                if (recent.size() > window) {
                    recent.removeFirst();
                }
                total += value;
                count++;
            }
            int action = random.nextInt(60);
            if (action < 2) {
                meter.clear();
                recent.clear();
            }
            if (action == 0) {
                meter.reset();
                total = 0;
                count = 0;
            }
            double[] sorted =
                    recent.stream().mapToDouble(Double::doubleValue).sorted().toArray();
            int n = sorted.length;
            boolean undefined = n == 0 || recent.contains(Double.NaN);
            assertClose(meter.median(), undefined ? Double.NaN : (sorted[(n - 1) / 2] + sorted[n / 2]) / 2);
            assertClose(meter.average(), recent.stream().reduce(0.0, Double::sum) / n);
            assertClose(meter.total(), total);
            assertClose(meter.globalAverage(), count == 0 ? 0 : total / count);
            assertThat(meter.count()).isEqualTo(count);
            assertThat(meter.latest()).isEqualTo(n == 0 ? OptionalDouble.empty() : OptionalDouble.of(recent.getLast()));
        }
    }

    @Test
    @Tag("slow")
    void theMeanDoesNotDriftOverBillionsOfUpdates() {
        AverageMeter meter = new AverageMeter();
        // Past 2^31, where an int would wrap.
        for (long i = 0; i < 2_200_000_000L; i++) {
            meter.update(i * 0.1);
        }
        IntStream.rangeClosed(1, 50).forEach(meter::update);
        assertThat(meter.average()).isEqualTo(25.5);
        assertThat(meter.median()).isEqualTo(25.5);
        assertThat(meter.count()).isEqualTo(2_200_000_050L);
    }

    @Test
    void aBufferMakesMetersInOrderAndFiltersThem() {
        MeterBuffer buffer = new MeterBuffer();
        buffer.update("step_time", 2);
        buffer.update(new String[] {"loss", "data_time"}, new double[] {1, 5});
        buffer.update(Map.of("loss", 3));
        assertThat(buffer.meters().keySet()).containsExactly("step_time", "loss", "data_time");
        assertThat(buffer.filtered().keySet()).containsExactly("step_time", "data_time");
        assertThat(buffer.filtered("oss").get("loss").average()).isEqualTo(2);

        IntStream.range(0, 20).forEach(i -> buffer.update("loss", 7));
        assertThat(buffer.meter("loss").average()).isEqualTo(7);
        buffer.clearMeters();
        assertThat(buffer.meter("loss").latest()).isEmpty();
        assertThat(buffer.meter("loss").total()).isEqualTo(144);
        buffer.reset();
        assertThat(buffer.meters())
                .hasSize(3)
                .allSatisfy((key, meter) -> assertThat(meter.count()).isZero());
    }

    @Test
    void aBufferTakesATensorsValue() {
        assumeTrue(Nd4jBackend.obstacle() == null);
        MeterBuffer buffer = new MeterBuffer();
        INDArray loss = Nd4j.scalar(2.5f);
        buffer.updateFromTensor("loss", loss);
        loss.assign(0);
        assertThat(buffer.meter("loss").latest()).hasValue(2.5);
        assertThatThrownBy(() -> buffer.updateFromTensor("loss", Nd4j.zeros(2))).hasMessageContaining("2 values");
    }

    @Test
    void badSizesAreRefused() {
        assertThatThrownBy(() -> new AverageMeter(0)).hasMessageContaining("from 1 to");
        assertThatThrownBy(() -> new MeterBuffer().update(new String[1], new double[2]))
                .hasMessageContaining("one value a key");
    }

    @Test
    void noOperationAllocates() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        MeterWorkload workload = MeterWorkload.prepare(Map.of("window", "50", "keys", "8"));
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100_000; i++) {
            workload.median();
            workload.average();
            workload.trainingStep();
            workload.bufferUpdate();
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000);
    }

    private static void assertClose(double actual, double expected) {
        if (Double.compare(actual, expected) != 0) {
            assertThat(actual).isCloseTo(expected, within(1e-9 * Math.max(1, Math.abs(expected))));
        }
    }
}
