package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.workload.array.ArrayPreflight;
import dev.tensormark.workload.array.ArrayWorkload;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Building one array from a list of arrays, within and between host and device, beside the limit set by a plain copy. */
@CheckedBy(ArrayPreflight.class)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(3)
public class ArrayStackBenchmark {

    @Benchmark
    public Object stack(Stacking state) {
        return state.workload.call();
    }

    /** Does less than a stack: its source is in one piece, and its target exists already. */
    @Benchmark
    public Object copyLimit(Copying state) {
        return state.workload.call();
    }

    @State(Scope.Benchmark)
    public abstract static class Fixture {
        @Param("cpu")
        String src;

        @Param("cpu")
        String dst;

        @Param("1")
        String shape;

        @Param("1")
        String batch;

        ArrayWorkload workload;

        abstract ArrayWorkload prepare(Map<String, String> params);

        @Setup
        public void fillAndCheck(BenchmarkParams run) {
            workload = prepare(OneCaller.params(run));
            FixtureFacts.publish(workload.facts());
        }

        @Setup(Level.Iteration)
        public void startSpan() {
            workload.startSpan();
        }

        @TearDown(Level.Iteration)
        public void endSpan() {
            workload.endSpan().ifPresent(CudaProfiler::record);
        }

        @TearDown
        public void close() {
            workload.close();
        }
    }

    @State(Scope.Benchmark)
    public static class Stacking extends Fixture {
        @Param("tensormark")
        String library;

        @Override
        ArrayWorkload prepare(Map<String, String> params) {
            return ArrayWorkload.stacking(params);
        }
    }

    @State(Scope.Benchmark)
    public static class Copying extends Fixture {
        @Override
        ArrayWorkload prepare(Map<String, String> params) {
            return ArrayWorkload.copying(params);
        }
    }
}
