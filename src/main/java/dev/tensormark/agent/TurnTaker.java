package dev.tensormark.agent;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.lang.reflect.Field;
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
import org.openjdk.jmh.runner.IterationType;

/** Makes each JMH iteration of a fork one turn. A profiler is the one hook that needs no change to a benchmark. */
public final class TurnTaker implements InternalProfiler {
    static final String PORT = "tensormark.lockstep.port";

    private final BlockingQueue<Message> orders = new LinkedBlockingQueue<>();
    private final CompilerTime compiler = new CompilerTime();
    private final CollectorTime collector = new CollectorTime();
    private @Nullable Wire wire;
    private int turn;
    private boolean spliced;
    private long allocatedBefore;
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
            wire().send(new Message.Ready());
            Message.TakeTurn order = (Message.TakeTurn) orders.take();
            long length = order.length.toNanos();
            spliced = !order.iteration.isZero();
            LeadIn.setLength(order.leadIn.toNanos());
            // JMH fixes these at a fork's start, but reads them anew for each iteration. Changing them fits the turns
            // to the benchmark, and lets the fork end in JMH's own way, with its tear-down methods.
            set(
                    iteration.getTime(),
                    "time",
                    spliced ? Iteration.beginTurn(length, order.iteration.toNanos(), order.finish) : length);
            set(iteration, "batchSize", order.batch);
            set(iteration, "type", order.warmUp ? IterationType.WARMUP : IterationType.MEASUREMENT);
            if (order.finish && !spliced) {
                set(iteration, "count", Math.min(iteration.getCount(), turn + 1));
            }
            if (order.compileInBackground) {
                BackgroundCompiler.switchOn();
            }
            allocatedBefore = Allocation.byOthers();
            compiler.beginTurn();
            collector.beginTurn();
        } catch (IOException | InterruptedException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot take turns", e);
        }
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        collector.endTurn();
        long compileMillis = compiler.endTurn();
        long allocated = allocatedBefore < 0 ? -1 : Math.max(0, Allocation.byOthers() - allocatedBefore);
        // Without a result the benchmark has thrown, which JMH reports next.
        boolean threw = result.getRawPrimaryResults().isEmpty();
        try {
            if (spliced && Iteration.isLast()) {
                set(iteration, "count", turn);
            }
            finished = threw || turn == iteration.getCount();
            if (!threw) {
                Message.TurnTaken taken = TurnReport.of(benchmark, iteration, result, allocated);
                taken.closesIteration = !spliced || Iteration.closes();
                taken.last = finished;
                taken.compileMillis = compileMillis;
                collector.report(taken);
                wire().send(taken);
            }
            if (finished) {
                wire().close();
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot take turns", e);
        }
        return Collections.emptyList();
    }

    /** Connects late, because JMH also makes an instance in its host, where there are no turns. */
    private Wire wire() throws IOException {
        if (wire == null) {
            wire = Wire.connect(System.getProperty(PORT));
            wire.listen(ObjectInputStream::new, orders::add, () -> {
                if (!finished) {
                    Runtime.getRuntime().halt(1);
                }
            });
        }
        return wire;
    }

    private static void set(Object target, String name, Object value) throws ReflectiveOperationException {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    field.set(target, value);
                    return;
                }
            }
        }
        throw new NoSuchFieldException(
                "This version of JMH has no " + target.getClass().getSimpleName() + "." + name);
    }
}
