package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.workload.meter.MeterPreflight;
import dev.tensormark.workload.meter.MeterWorkload;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What it costs to keep smoothed statistics in a training loop. A read is timed with the update before it. */
@CheckedBy(MeterPreflight.class)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(3)
public class MeterBenchmark {

    /** Only fetches the next value. */
    @Benchmark
    public double baseline(NoMeter state) {
        return state.workload.baseline();
    }

    @Benchmark
    public double update(OneMeter state) {
        return state.workload.update();
    }

    @Benchmark
    public double median(OneMeter state) {
        return state.workload.median();
    }

    @Benchmark
    public double average(OneMeter state) {
        return state.workload.average();
    }

    /** Updates every step, and reads the median and mean every tenth. */
    @Benchmark
    public double trainingStep(OneMeter state) {
        return state.workload.trainingStep();
    }

    @Benchmark
    public double bufferUpdate(Keyed state) {
        return state.workload.bufferUpdate();
    }

    @State(Scope.Thread)
    public static class NoMeter {
        MeterWorkload workload;

        @Setup
        public void prepare(BenchmarkParams run) {
            workload = MeterWorkload.prepare(OneCaller.params(run));
        }
    }

    @State(Scope.Thread)
    public static class OneMeter {
        @Param("50")
        String window;

        @Param("tensormark")
        String library;

        MeterWorkload workload;

        @Setup
        public void fillAndCheck(BenchmarkParams run) {
            workload = MeterWorkload.prepare(OneCaller.params(run));
        }
    }

    @State(Scope.Thread)
    public static class Keyed extends OneMeter {
        @Param("8")
        String keys;
    }
}
