package dev.tensormark.workload.inference;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Delivers one model's windows on time, whether or not earlier ones are done, and times each from when it was due. A batch
 * is ready when its last window is, and the streams take the batches in that order.
 */
final class Pacer {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final CameraServer server;
    private final CameraBox.Model model;
    private final boolean spread;
    private final long start;
    private final AtomicLong nextTicket = new AtomicLong();
    private final long[] longestWait;
    private final double[] totalWait;
    private final int[] served;
    private long calls;
    private long callNanos;
    private long cpuNanos;

    /** The first windows are due at {@code start}, on the clock of {@link System#nanoTime}. */
    Pacer(CameraServer server, CameraBox.Model model, boolean spread, long start, int periods) {
        this.server = server;
        this.model = model;
        this.spread = spread;
        this.start = start;
        longestWait = new long[periods];
        totalWait = new double[periods];
        served = new int[periods];
    }

    void run() {
        server.onEveryStream(this::drain);
    }

    /** A window that was never served has waited until now at least. */
    synchronized List<PacedResult.Wait> waits() {
        int cameras = server.settings().cameras();
        return IntStream.range(0, served.length)
                .mapToObj(period -> {
                    double unserved = served[period] == cameras ? 0 : (double) (end() - due(period, served[period]));
                    return new PacedResult.Wait(
                            Math.max((double) longestWait[period], unserved) / 1e9,
                            (totalWait[period] + unserved * (cameras - served[period])) / cameras / 1e9);
                })
                .toList();
    }

    /** As {@link PacedResult#busy}. */
    synchronized double busy() {
        return (double) callNanos
                / Math.max(1, calls)
                * server.batches()
                / server.settings().streams()
                / model.period().toNanos();
    }

    synchronized long callNanos() {
        return callNanos;
    }

    /** Of the threads that call the engine. */
    synchronized long cpuNanos() {
        return cpuNanos;
    }

    private void drain(Inference stream) {
        long cpuBefore = THREADS.getCurrentThreadCpuTime();
        int batches = server.batches();
        for (long ticket = nextTicket.getAndIncrement();
                ticket / batches < served.length && System.nanoTime() < end();
                ticket = nextTicket.getAndIncrement()) {
            int period = (int) (ticket / batches);
            int first = (int) (ticket % batches) * server.batch();
            int last = Math.min(first + server.batch(), server.settings().cameras()) - 1;
            for (long left = due(period, last) - System.nanoTime();
                    left > 0;
                    left = due(period, last) - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
            long began = System.nanoTime();
            server.call(stream, first / server.batch());
            note(period, first, last, began, System.nanoTime());
        }
        synchronized (this) {
            cpuNanos += THREADS.getCurrentThreadCpuTime() - cpuBefore;
        }
    }

    private synchronized void note(int period, int first, int last, long began, long done) {
        int cameras = last - first + 1;
        longestWait[period] = Math.max(longestWait[period], done - due(period, first));
        totalWait[period] += cameras * ((double) (done - due(period, first)) + (done - due(period, last))) / 2;
        served[period] += cameras;
        calls++;
        callNanos += done - began;
    }

    private long due(int period, int camera) {
        long nanos = model.period().toNanos();
        return start
                + period * nanos
                + (spread ? (long) ((double) nanos * camera / server.settings().cameras()) : 0);
    }

    /** By then every window that is still waiting has missed its deadline. */
    private long end() {
        return due(served.length, 0) + model.deadline().toNanos();
    }
}
