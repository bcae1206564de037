package dev.tensormark.measure.turns;

import dev.tensormark.measure.Quiet;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A side's host process, its fork, and whatever that has started. Closing kills them all. */
final class ProcessFamily implements AutoCloseable {
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(3);

    private final Process host;
    private final Suspender suspender = new Suspender();

    /** Remembered, since a look at every process takes too long for each turn, and an orphan is no descendant. */
    private List<ProcessHandle> descendants = List.of();

    ProcessFamily(Process host) {
        this.host = host;
    }

    boolean isAlive() {
        return host.isAlive();
    }

    void findDescendants() {
        descendants = host.descendants().toList();
    }

    boolean awaitQuiet(Duration limit) {
        return Quiet.await(
                Stream.concat(Stream.of(host.toHandle()), descendants.stream()).toList(), limit);
    }

    /** Stops all but the host. False where the system cannot. */
    boolean suspend() {
        return suspender.stop(descendants);
    }

    void resume() {
        suspender.resume();
    }

    void killFork() {
        host.descendants().forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() {
        List<ProcessHandle> all =
                Stream.concat(host.descendants(), descendants.stream()).toList();
        all.forEach(ProcessHandle::destroyForcibly);
        // The next fork may need a port or a lock that these hold.
        Quiet.await(all, TIME_TO_DIE);
        host.destroyForcibly().onExit().join();
        suspender.close();
    }
}
