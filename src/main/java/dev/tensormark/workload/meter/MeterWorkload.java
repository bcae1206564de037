package dev.tensormark.workload.meter;

import dev.tensormark.common.WorkloadException;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One meter case made ready: meters with full windows, and seeded values that vary. Each read follows an update. */
public final class MeterWorkload {
    /** Too many for a branch predictor to learn their order. */
    private static final int VALUES = 1 << 16;

    private static final int STEPS_TO_A_READ = 10;

    private final double[] values = new SplittableRandom(50).doubles(VALUES).toArray();
    private final int window;
    private final Meter meter;
    private final Buffer buffer;
    private final String[] keys;
    private final double[] keyValues;
    private int position;
    private int stepsToRead = STEPS_TO_A_READ;

    interface Meter {
        void update(double value);

        double median();

        double average();
    }

    interface Buffer {
        void update(String[] keys, double[] values);

        Meter meter(String key);
    }

    private MeterWorkload(MeterCase settings) {
        window = settings.window();
        meter = settings.library().newMeter(window);
        buffer = settings.library().newBuffer(window);
        keys = IntStream.range(0, settings.keys()).mapToObj(i -> "loss_" + i).toArray(String[]::new);
        keyValues = new double[keys.length];
    }

    /**
     * Reads the benchmark's parameters, fills the windows and checks what they report.
     *
     * @throws BadInputException if a value is wrong
     * @throws WorkloadException if a meter's answer is wrong
     */
    public static MeterWorkload prepare(Map<String, String> params) {
        MeterWorkload workload = new MeterWorkload(MeterCase.parse(params));
        workload.fillAndCheck();
        return workload;
    }

    /** The next value alone, which every other operation includes. */
    public double baseline() {
        return values[position++ & (VALUES - 1)];
    }

    public double update() {
        double value = baseline();
        meter.update(value);
        return value;
    }

    public double median() {
        update();
        return meter.median();
    }

    public double average() {
        update();
        return meter.average();
    }

    /** Updates every key, and returns the last one's value. */
    public double bufferUpdate() {
        for (int i = 0; i < keyValues.length; i++) {
            keyValues[i] = baseline();
        }
        buffer.update(keys, keyValues);
        return keyValues[keyValues.length - 1];
    }

    /** An update, and on every tenth call the median and the mean too. */
    public double trainingStep() {
        double value = update();
        if (--stepsToRead > 0) {
            return value;
        }
        stepsToRead = STEPS_TO_A_READ;
        return meter.median() + meter.average();
    }

    private void fillAndCheck() {
        check(meter, this::update);
        check(buffer.meter(keys[keys.length - 1]), this::bufferUpdate);
    }

    private void check(Meter checked, DoubleSupplier feed) {
        DoubleStream.generate(feed).limit(window).forEach(pushedOutAgain -> {});
        double[] last = DoubleStream.generate(feed).limit(window).sorted().toArray();
        double median = (last[(window - 1) / 2] + last[window / 2]) / 2;
        double mean = DoubleStream.of(last).sum() / window;
        if (!(Math.abs(checked.median() - median) < 1e-9 && Math.abs(checked.average() - mean) < 1e-9)) {
            throw new WorkloadException("A meter gave median " + checked.median() + " and mean " + checked.average()
                    + ", not " + median + " and " + mean + ".");
        }
    }
}
