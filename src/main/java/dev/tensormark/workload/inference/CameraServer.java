package dev.tensormark.workload.inference;

import dev.tensormark.model.check.CheckedModel;
import dev.tensormark.model.check.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Serves cameras whose windows all arrive at the same moment. Each stream takes the next batch of waiting windows until
 * none is left; the last batch costs as much as a full one. The caller's thread is the first stream.
 */
public final class CameraServer implements AutoCloseable {
    private static final int WARM_UP_CALLS = 3;

    /** A sleeping thread wakes late, so the last moment before a window is due is spent awake. */
    private static final long AWAKE_NANOS = 300_000;

    private final CameraCase settings;
    private final List<Inference> streams;
    private final Map<String, Object> facts;
    private final List<Lane> lanes;
    private final ExecutorService helpers;
    private final AtomicInteger nextBatch = new AtomicInteger();

    private long due;
    private boolean started;

    private CameraServer(CameraCase settings, List<Inference> streams, Map<String, Object> facts) {
        this.settings = settings;
        this.streams = streams;
        this.facts = facts;
        CheckedModel first = streams.get(0).model;
        lanes = IntStream.range(0, first.loader().carried().isEmpty() ? 0 : batches())
                .mapToObj(first::lane)
                .toList();
        helpers = Executors.newFixedThreadPool(Math.max(1, streams.size() - 1));
    }

    /** Loads, checks and warms up a model for each stream. It throws as {@link Inference} does. */
    public static CameraServer start(Map<String, String> params) {
        CameraCase settings = CameraCase.parse(params);
        List<Inference> streams = new ArrayList<>(List.of(Inference.prepare(params)));
        try {
            while (streams.size() < settings.streams()) {
                streams.add(streams.get(0).sibling());
            }
            Map<String, Object> facts = Map.of();
            for (Inference stream : streams) {
                stream.load();
                facts = stream.check();
                IntStream.range(0, WARM_UP_CALLS).forEach(call -> stream.call());
            }
            return new CameraServer(settings, streams, facts);
        } catch (RuntimeException e) {
            streams.forEach(Inference::close);
            throw e;
        }
    }

    /** Sleeps until the next windows are due. After a round that overran, they are due already, and have been waiting. */
    public void awaitWindows() {
        // The cameras start with the first wait, so that no time spent on setting up counts against them.
        due = (started && !settings.period().isZero() ? due : System.nanoTime())
                + settings.period().toNanos();
        started = true;
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left - AWAKE_NANOS);
        }
    }

    /** Gives every camera its result, and returns how many calls that took. */
    public int serve() {
        nextBatch.set(0);
        onEveryStream(this::drain);
        return batches();
    }

    /** As {@link Inference#check} gives them. */
    public Map<String, Object> facts() {
        return facts;
    }

    @Override
    public void close() {
        helpers.shutdown();
        streams.forEach(Inference::close);
    }

    /** Returns when all are done. */
    void onEveryStream(Consumer<Inference> work) {
        CompletableFuture<?> others = CompletableFuture.allOf(streams.stream()
                .skip(1)
                .map(stream -> CompletableFuture.runAsync(() -> work.accept(stream), helpers))
                .toArray(CompletableFuture<?>[]::new));
        try {
            work.accept(streams.get(0));
        } finally {
            others.join();
        }
    }

    CameraCase settings() {
        return settings;
    }

    int batch() {
        return streams.get(0).batch();
    }

    /** How many calls a period takes. */
    int batches() {
        return (settings.cameras() - 1) / batch() + 1;
    }

    /** Serves one batch of cameras, with their own state if the model has any. */
    void call(Inference stream, int batch) {
        if (lanes.isEmpty()) {
            stream.call();
            return;
        }
        Lane lane = lanes.get(batch);
        synchronized (lane) {
            stream.call(lane);
        }
    }

    private void drain(Inference stream) {
        for (int batch = nextBatch.getAndIncrement(); batch < batches(); batch = nextBatch.getAndIncrement()) {
            call(stream, batch);
        }
    }
}
