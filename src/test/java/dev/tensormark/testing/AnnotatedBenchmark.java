package dev.tensormark.testing;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Group;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/** Someone else's benchmarks whose meaning lies in their annotations. They print what their fixtures see. */
@Warmup(iterations = 1, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@State(Scope.Group)
public class AnnotatedBenchmark {
    private int calls;

    @State(Scope.Benchmark)
    public static class Watch {
        private long start;

        @Setup(Level.Iteration)
        public void open() {
            start = System.nanoTime();
            System.out.println("open");
        }

        @TearDown(Level.Iteration)
        public void close(IterationParams iteration) {
            long declared = iteration.getType() == IterationType.WARMUP ? 200 : 300;
            System.out.println(
                    iteration.getType() + (System.nanoTime() - start >= declared * 1_000_000 ? " whole" : " short"));
        }

        @TearDown
        public void end() {
            System.out.println("end");
        }
    }

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Counts {
        public long naps;
    }

    @Benchmark
    @Group("counted")
    @BenchmarkMode(Mode.AverageTime)
    public void nap(Watch watch, Counts counts) {
        counts.naps++;
        LockSupport.parkNanos(100_000);
    }

    @Benchmark
    @Group("sampled")
    @BenchmarkMode(Mode.SampleTime)
    public void sample(Watch watch) {
        LockSupport.parkNanos(100_000);
    }

    @Benchmark
    @Group("pipe")
    public void quick(Watch watch) {
        LockSupport.parkNanos(100_000);
    }

    @Benchmark
    @Group("pipe")
    public void slow() throws InterruptedException {
        Thread.sleep(10);
    }

    @Benchmark
    @Group("cold")
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 2, batchSize = 5)
    @Measurement(iterations = 1, batchSize = 3)
    public void shot() {
        System.out.print(++calls + " ");
    }
}
