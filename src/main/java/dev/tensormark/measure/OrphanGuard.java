package dev.tensormark.measure;

import dev.tensormark.common.ParentWatch;
import dev.tensormark.common.Scratch;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.SystemUtils;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Starts a {@link ParentWatch} in a fork. A profiler is JMH's only hook there; this one measures nothing. */
public final class OrphanGuard implements InternalProfiler {
    public OrphanGuard() {}

    @Override
    public String getDescription() {
        return "Ends the fork when its run is killed";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        // The folder is the run's own, and a run that is killed cannot delete it.
        ParentWatch.start(() -> Scratch.delete(Path.of(SystemUtils.JAVA_IO_TMPDIR)));
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return List.of();
    }
}
