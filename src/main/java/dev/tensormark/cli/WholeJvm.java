package dev.tensormark.cli;

import dev.tensormark.measure.HostJvm;
import dev.tensormark.measure.JmhLock;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Does to this JVM what measuring needs. While open, Ctrl-C or a termination signal kills every child process and gives the caller time
 * to tidy up.
 */
public final class WholeJvm implements HostJvm, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration SIGNAL_LAG = Duration.ofMillis(300);
    private static final Duration SWEEP = Duration.ofMillis(50);

    private final CountDownLatch requested = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    public WholeJvm() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "interruption"));
    }

    @Override
    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    @Override
    public boolean wasTheCause() {
        return await(requested, SIGNAL_LAG);
    }

    @Override
    public Collection<RunResult> runJmh(Options options, PrintStream log) throws RunnerException {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        System.setProperty(JmhLock.IGNORE, "true");
        // JMH relays whatever a fork prints to these streams. It belongs in the log, not among our results.
        System.setOut(log);
        System.setErr(log);
        try {
            return new Runner(options, OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL)).run();
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    @Override
    public void killChildren() {
        killDescendants();
    }

    public static void killDescendants() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void onSignal() {
        requested.countDown();
        // Again and again, since a fork may be just starting.
        for (long sweeps = PATIENCE.dividedBy(SWEEP); sweeps > 0 && closed.getCount() > 0; sweeps--) {
            killChildren();
            await(closed, SWEEP);
        }
    }

    private static boolean await(CountDownLatch latch, Duration wait) {
        try {
            return latch.await(wait.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
