package dev.tensormark.workload.meter;

import dev.tensormark.common.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** The meters that the benchmark compares, behind one form. */
enum MeterLibrary {
    TENSORMARK {
        @Override
        MeterWorkload.Meter newMeter(int window) {
            return new Own(new AverageMeter(window));
        }

        @Override
        MeterWorkload.Buffer newBuffer(int window) {
            return new OwnBuffer(new MeterBuffer(window));
        }
    },
    COMMONS_MATH {
        @Override
        MeterWorkload.Meter newMeter(int window) {
            return new Commons(new DescriptiveStatistics(window));
        }

        @Override
        MeterWorkload.Buffer newBuffer(int window) {
            return new CommonsBuffer(new LinkedHashMap<>(), key -> newMeter(window));
        }
    };

    abstract MeterWorkload.Meter newMeter(int window);

    abstract MeterWorkload.Buffer newBuffer(int window);

    @Override
    public String toString() {
        return Values.fold(name()).replace('_', '-');
    }

    private record Own(AverageMeter meter) implements MeterWorkload.Meter {
        @Override
        public void update(double value) {
            meter.update(value);
        }

        @Override
        public double median() {
            return meter.median();
        }

        @Override
        public double average() {
            return meter.average();
        }
    }

    /** It keeps no total or count, so it does a little less than a meter. */
    private record Commons(DescriptiveStatistics statistics) implements MeterWorkload.Meter {
        @Override
        public void update(double value) {
            statistics.addValue(value);
        }

        @Override
        public double median() {
            return statistics.getPercentile(50);
        }

        @Override
        public double average() {
            return statistics.getMean();
        }
    }

    private record OwnBuffer(MeterBuffer buffer) implements MeterWorkload.Buffer {
        @Override
        public void update(String[] keys, double[] values) {
            buffer.update(keys, values);
        }

        @Override
        public MeterWorkload.Meter meter(String key) {
            return new Own(buffer.meter(key));
        }
    }

    private record CommonsBuffer(Map<String, MeterWorkload.Meter> meters, Function<String, MeterWorkload.Meter> create)
            implements MeterWorkload.Buffer {
        @Override
        public void update(String[] keys, double[] values) {
            for (int i = 0; i < keys.length; i++) {
                meter(keys[i]).update(values[i]);
            }
        }

        @Override
        public MeterWorkload.Meter meter(String key) {
            return meters.computeIfAbsent(key, create);
        }
    }
}
