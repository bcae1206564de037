package dev.tensormark.measure;

import dev.tensormark.common.CpuClock;
import dev.tensormark.result.Load;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up the processor time that went to anything but this JVM and its descendants. */
public final class LoadMeter {
    /** Processor time is counted in ticks, and a shorter span holds too few of them. */
    private static final Duration SHORTEST_SPAN = Duration.ofMillis(350);

    private final CpuClock machine;
    private final Supplier<Map<Long, Double>> ownSeconds;
    private final LongSupplier clock;
    private Set<Long> withoutAFork = Set.of();
    private long lastRead;
    private @Nullable Sample latest;
    private @Nullable Load total;
    private @Nullable Load sinceLap;

    /** Our own time is read on both sides of the machine's, so that a delay between them is not counted as someone else's. */
    private record Sample(long nanos, Map<Long, Double> own, CpuClock.Reading machine, Map<Long, Double> ownAfter) {}

    public LoadMeter() {
        this(CpuClock.ofThisMachine(), LoadMeter::secondsByProcess, System::nanoTime);
    }

    public LoadMeter(CpuClock machine, Supplier<Map<Long, Double>> ownSeconds, LongSupplier clock) {
        this.machine = machine;
        this.ownSeconds = ownSeconds;
        this.clock = clock;
        lastRead = clock.getAsLong() - SHORTEST_SPAN.toNanos();
    }

    /** For a caller that cannot tell when its fork is alive. A fork that lived between two samples would count as other load. */
    synchronized void expectAFork() {
        withoutAFork = ownSeconds.get().keySet();
    }

    /** Takes a millisecond or two, so it belongs between timed spans. */
    public synchronized void sample() {
        Sample before = latest;
        if (clock.getAsLong() - lastRead < SHORTEST_SPAN.toNanos()) {
            return;
        }
        Map<Long, Double> own = ownSeconds.get();
        if (own.keySet().equals(withoutAFork)) {
            return;
        }
        Sample now = new Sample(clock.getAsLong(), own, machine.read(), ownSeconds.get());
        lastRead = now.nanos;
        latest = now;
        // A process of ours that ended took its count with it, and would pass for someone else's.
        if (before != null
                && now.ownAfter.keySet().equals(before.own.keySet())
                && now.machine.all() > before.machine.all()) {
            double all = now.machine.all() - before.machine.all();
            double others = now.machine.busy() - before.machine.busy() - (sum(now.ownAfter) - sum(before.own));
            Load span = new Load(
                    others / all,
                    (now.machine.stolen() - before.machine.stolen()) / all,
                    (now.nanos - before.nanos) / 1e9,
                    (now.machine.throttled() - before.machine.throttled())
                            / (now.nanos - before.nanos)
                            * 1e9
                            / Runtime.getRuntime().availableProcessors());
            total = Load.sum(total, span);
            sinceLap = Load.sum(sinceLap, span);
        }
    }

    /** The load since the last call, or null if there were too few samples. */
    public synchronized @Nullable Load take() {
        Load seen = total;
        total = null;
        sinceLap = null;
        latest = null;
        return rounded(seen);
    }

    /** The load since the last lap, or null if there were too few samples. It still counts for {@link #take}. */
    public synchronized @Nullable Load lap() {
        Load seen = sinceLap;
        sinceLap = null;
        return rounded(seen);
    }

    private static @Nullable Load rounded(@Nullable Load seen) {
        return seen == null
                ? null
                : new Load(
                        share(seen.otherProcesses()),
                        share(seen.hypervisor()),
                        Math.rint(1e3 * seen.seconds()) / 1e3,
                        share(seen.throttled()));
    }

    /** The clocks tick apart, so an idle machine can come out just below zero. */
    private static double share(double value) {
        return Math.rint(1e3 * Math.max(0, value)) / 1e3;
    }

    private static double sum(Map<Long, Double> seconds) {
        return seconds.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private static Map<Long, Double> secondsByProcess() {
        Map<Long, Double> seconds = new HashMap<>();
        Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .forEach(process -> process.info()
                        .totalCpuDuration()
                        .ifPresent(time -> seconds.put(process.pid(), time.toNanos() / 1e9)));
        return seconds;
    }
}
