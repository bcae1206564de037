package dev.tensormark.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.options.TimeValue;

/** Makes each JMH iteration of a fork one turn. A profiler is the one hook that needs no change to a benchmark. */
public final class TurnTaker implements InternalProfiler {
    static final String PORT = "tensormark.lockstep.port";

    private final BlockingQueue<List<String>> orders = new LinkedBlockingQueue<>();
    private @Nullable Wire wire;
    private int turn;
    private volatile boolean finished;

    public TurnTaker() {}

    @Override
    public String getDescription() {
        return "Takes turns with another fork";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        try {
            turn++;
            wire().send(Collections.singletonList(Wire.READY));
            List<String> go = orders.take();
            // JMH fixes these at a fork's start, but reads them anew before each iteration. Changing them fits the
            // turns to the benchmark, and lets the fork end in JMH's own way, with its tear-down methods.
            set(iteration, "timeValue", TimeValue.nanoseconds(Long.parseLong(go.get(1))));
            if (Boolean.parseBoolean(go.get(2))) {
                set(iteration, "count", turn + 1);
            }
        } catch (IOException | InterruptedException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot take turns", e);
        }
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        // Without a result the benchmark has thrown, which JMH reports next.
        boolean threw = result.getRawPrimaryResults().isEmpty();
        finished = threw || turn == iteration.getCount();
        try {
            if (!threw) {
                Result<?> primary = result.getPrimaryResult();
                long operations = result.getMetadata().getMeasuredOps();
                CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
                wire().send(Arrays.asList(
                        Wire.SCORE,
                        String.valueOf(primary.getScore()),
                        primary.getScoreUnit(),
                        String.valueOf(operations),
                        String.valueOf(operations * iteration.getBatchSize() / benchmark.getOpsPerInvocation()),
                        String.valueOf(compiler == null ? 0 : compiler.getTotalCompilationTime())));
            }
            if (finished) {
                wire().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Collections.emptyList();
    }

    /** Connects late, because JMH also makes an instance in its host, where there are no turns. */
    private Wire wire() throws IOException {
        if (wire == null) {
            wire = Wire.connect(System.getProperty(PORT));
            wire.listen(orders::add, () -> {
                if (!finished) {
                    Runtime.getRuntime().halt(1);
                }
            });
        }
        return wire;
    }

    private static void set(IterationParams iteration, String name, Object value) throws ReflectiveOperationException {
        for (Class<?> type = IterationParams.class; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    field.set(iteration, value);
                    return;
                }
            }
        }
        throw new NoSuchFieldException("This version of JMH has no IterationParams." + name);
    }
}
