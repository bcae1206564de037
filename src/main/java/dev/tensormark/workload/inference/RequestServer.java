package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.model.check.CheckedModel;
import dev.tensormark.serve.Request;
import dev.tensormark.serve.Response;
import dev.tensormark.serve.SharedModel;
import dev.tensormark.serve.settings.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A checked and warmed-up {@link SharedModel}, and the requests to send it: the user's texts, or else the first sample. */
public final class RequestServer implements AutoCloseable {
    private static final int TEXTS_CHECKED_IN_BATCHES = 64;
    private static final Duration WARM_UP = Duration.ofSeconds(1);

    /** Batches in flight for each stream when it is to be kept busy. */
    private static final int BACKLOG = 3;

    private final SharedModel model;
    private final Map<String, Object> facts;
    private final List<String> texts;
    private final Request sample;
    private final AtomicLong sent = new AtomicLong();

    private RequestServer(SharedModel model, Map<String, Object> facts, List<String> texts, Request sample) {
        this.model = model;
        this.facts = facts;
        this.texts = texts;
        this.sample = sample;
    }

    /** It throws as {@link Inference} does. */
    public static RequestServer start(Map<String, String> params) {
        RequestServer server;
        try (CheckedModel checked = CheckedModel.prepare(params)) {
            checked.load(false);
            Map<String, Object> facts = checked.check();
            checked.unload();
            // A file's neighbouring lines are often alike in length, and requests that arrive together are not.
            List<String> texts = new ArrayList<>(checked.texts());
            Collections.shuffle(texts, new Random(1));
            Request sample = texts.isEmpty() ? checked.firstRow() : new Request();
            server = new RequestServer(SharedModel.start(checked.loader()), facts, texts, sample);
        }
        try {
            if (!server.texts.isEmpty()) {
                server.model.checkBatching(
                        server.texts.subList(0, Math.min(TEXTS_CHECKED_IN_BATCHES, server.texts.size())));
            }
            server.mostPerSecond(WARM_UP);
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** As {@link Inference#check} gives them. */
    public Map<String, Object> facts() {
        return facts;
    }

    /** Sends the next request, and waits for its answer. */
    public Response serveOne() {
        return send().join();
    }

    /** The requests a second that it answers when its streams never run out of work. */
    public double mostPerSecond(Duration length) {
        Settings settings = model.settings();
        int backlog = Math.min(
                settings.sharing().queue(),
                BACKLOG
                        * requireNonNull(settings.sizes().batch())
                        * settings.sharing().streams());
        Deque<CompletableFuture<Response>> inFlight = new ArrayDeque<>();
        long start = System.nanoTime();
        long answered = 0;
        for (boolean sending = true;
                sending || !inFlight.isEmpty();
                sending = System.nanoTime() - start < length.toNanos()) {
            while (sending && inFlight.size() < backlog) {
                inFlight.add(send());
            }
            inFlight.remove().join();
            answered++;
        }
        return answered * 1e9 / (System.nanoTime() - start);
    }

    /**
     * Sends so many requests at random times, as independent callers do, whether or not earlier ones are answered.
     *
     * @return for each, the milliseconds from when it was due until its answer; infinite if it was refused
     */
    public double[] pace(double perSecond, int requests, long seed) {
        Random random = new Random(seed);
        long[] due = new long[requests];
        long time = System.nanoTime();
        for (int i = 0; i < requests; i++) {
            time += Math.round(1e9 * random.nextExponential() / perSecond);
            due[i] = time;
        }
        double[] millis = new double[requests];
        CompletableFuture<?>[] answers = new CompletableFuture<?>[requests];
        // The sender tokenizes, so one thread alone would hold a large machine back.
        int senders = model.settings().sharing().streams();
        IntFunction<Runnable> sender = first -> () -> {
            for (int i = first; i < requests; i += senders) {
                answers[i] = sendAt(due[i], millis, i);
            }
        };
        CompletableFuture.allOf(IntStream.range(0, senders)
                        .mapToObj(first ->
                                CompletableFuture.runAsync(sender.apply(first), work -> new Thread(work).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        CompletableFuture.allOf(answers).join();
        return millis;
    }

    private CompletableFuture<?> sendAt(long due, double[] millis, int index) {
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        try {
            return send().thenRun(() -> millis[index] = (System.nanoTime() - due) / 1e6);
        } catch (RejectedExecutionException full) {
            millis[index] = Double.POSITIVE_INFINITY;
            return CompletableFuture.completedFuture(full);
        }
    }

    private CompletableFuture<Response> send() {
        return texts.isEmpty()
                ? model.submit(sample)
                : model.submit(texts.get((int) (sent.getAndIncrement() % texts.size())));
    }

    @Override
    public void close() {
        model.close();
    }
}
