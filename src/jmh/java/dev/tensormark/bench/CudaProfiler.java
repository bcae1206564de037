package dev.tensormark.bench;

import dev.tensormark.workload.array.ArrayWorkload;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Reports CUDA-event time and peak device memory as secondary metrics. It is a profiler because JMH would add a
 * benchmark's own counters up over the iterations.
 */
public final class CudaProfiler implements InternalProfiler {
    private static final AtomicReference<ArrayWorkload.@Nullable DeviceUse> LAST = new AtomicReference<>();

    public CudaProfiler() {}

    static void record(ArrayWorkload.DeviceUse use) {
        LAST.set(use);
    }

    @Override
    public String getDescription() {
        return "CUDA-event time and peak device memory";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        LAST.set(null);
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        ArrayWorkload.DeviceUse use = LAST.get();
        return use == null
                ? List.of()
                : List.of(
                        new ScalarResult("cuda.event.time", use.secondsPerCall() * 1e6, "us/op", AggregationPolicy.AVG),
                        new ScalarResult("cuda.memory.peak", use.peakMebibytes(), "MiB", AggregationPolicy.MAX));
    }
}
