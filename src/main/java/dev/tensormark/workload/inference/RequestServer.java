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
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked and warmed-up {@link SharedModel}, and the requests to send it: the user's texts, or else the first sample. */
public final class RequestServer implements AutoCloseable {
    private static final int TEXTS_CHECKED_IN_BATCHES = 64;
    private static final Duration BUSY_TIME = Duration.ofSeconds(1);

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
            server = new RequestServer(
                    SharedModel.start(
                            checked.loader(),
                            texts.stream().limit(TEXTS_CHECKED_IN_BATCHES).toList()),
                    facts,
                    texts,
                    sample);
        }
        try {

            server.mostPerSecond(BUSY_TIME);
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
     * @param patience how long it waits for answers after the last request was due
     * @return for each, the milliseconds from when it was due until its answer; infinite if it was refused or got none
     */
    public double[] pace(double perSecond, int requests, Duration patience, long seed) {
        Random random = new Random(seed);
        long[] due = new long[requests];
        long time = System.nanoTime();
        for (int i = 0; i < requests; i++) {
            time += Math.round(1e9 * random.nextExponential() / perSecond);
            due[i] = time;
        }
        long end = time + patience.toNanos();
        Sent[] all = new Sent[requests];
        // The sender tokenizes, so one thread alone would hold a large machine back.
        int senders = model.settings().sharing().streams();
        IntFunction<Runnable> sender = first -> () -> {
            for (int i = first; i < requests; i += senders) {
                all[i] = sendAt(due[i]);
            }
        };
        CompletableFuture.allOf(IntStream.range(0, senders)
                        .mapToObj(first ->
                                CompletableFuture.runAsync(sender.apply(first), work -> new Thread(work).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        return Stream.of(all).mapToDouble(request -> request.millisBy(end)).toArray();
    }

    /** The share of the load's requests that miss its budget. A queue that keeps growing would pass any budget in the end, so it fails them all. */
    public double missRate(RequestCase load) {
        double[] millis = pace(load.rate(), load.requests(), load.budget(), 1);
        long missed = DoubleStream.of(millis)
                .filter(wait -> wait > load.budget().toNanos() / 1e6)
                .count();
        return load.rate() >= mostPerSecond(BUSY_TIME) ? 1 : (double) missed / millis.length;
    }

    /** It forgets the answer, which a long run could not hold, and keeps only how long that took. */
    private static final class Sent {
        private final CompletableFuture<Double> millis = new CompletableFuture<>();
        private volatile @Nullable CompletableFuture<Response> waiting;

        double millisBy(long end) {
            double took = millis.completeOnTimeout(
                            Double.POSITIVE_INFINITY, end - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .join();
            Optional.ofNullable(waiting).ifPresent(request -> request.cancel(false));
            return took;
        }
    }

    private Sent sendAt(long due) {
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        Sent request = new Sent();
        try {
            CompletableFuture<Response> answer = send();
            request.waiting = answer;
            CompletableFuture<Response> unused = answer.whenComplete((response, failure) -> {
                request.waiting = null;
                if (failure == null) {
                    request.millis.complete((System.nanoTime() - due) / 1e6);
                } else {
                    request.millis.completeExceptionally(failure);
                }
            });
        } catch (RejectedExecutionException full) {
            request.millis.complete(Double.POSITIVE_INFINITY);
        }
        return request;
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
