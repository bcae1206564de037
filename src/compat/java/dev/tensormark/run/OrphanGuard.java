package dev.tensormark.run;

import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/**
 * Ends a fork when its run is killed.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class OrphanGuard implements InternalProfiler {
    private final dev.tensormark.fork.OrphanGuard moved = new dev.tensormark.fork.OrphanGuard();

    public OrphanGuard() {}

    @Override
    public String getDescription() {
        return moved.getDescription();
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        moved.beforeIteration(benchmark, iteration);
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return moved.afterIteration(benchmark, iteration, result);
    }
}
