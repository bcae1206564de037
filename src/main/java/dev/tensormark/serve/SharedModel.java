package dev.tensormark.serve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.PlainException;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.Row;
import dev.tensormark.serve.input.RowMaker;
import dev.tensormark.serve.picture.Fit;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.text.TextEncoder;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A model that any number of threads can call.
 *
 * <pre>{@code
 * try (SharedModel model = SharedModel.open(Path.of("results/capacity/settings.json"))) {
 *     float[] vector = model.embed("Where is my parcel?", Pooling.MEAN);
 * }
 * }</pre>
 *
 * <p>Each stream is a copy of the model with a thread of its own, which takes waiting requests of like length as one batch. A call
 * throws {@link BadInputException} for an input that does not fit, {@link RejectedExecutionException} at once if the queue is full,
 * {@link WorkloadException} if the engine fails, and {@link IllegalStateException} once the model is closed.
 */
public final class SharedModel implements AutoCloseable {
    private static final int MOST_TEXTS_IN_FLIGHT = 256;

    private final InputPlan plan;
    private final RowMaker rows;
    private final @Nullable TextEncoder encoder;
    private final RequestQueue queue;
    private final List<Thread> streams;

    private SharedModel(InputPlan plan, RowMaker rows, @Nullable TextEncoder encoder, List<BatchRunner> runners) {
        this.plan = plan;
        this.rows = rows;
        this.encoder = encoder;
        queue = new RequestQueue(plan.settings().sharing(), plan.batch(), rows);
        streams = runners.stream()
                .map(runner -> new Thread(() -> serve(runner), "tensormark-stream"))
                .toList();
    }

    /** Opens the model with the settings that {@code capacity} saved. It throws as {@link Model.Builder#open} does. */
    public static SharedModel open(Path settings) {
        return Model.builderFrom(settings).share();
    }

    /**
     * Public for the benchmarks alone.
     *
     * @param texts real ones, on which batching is checked too
     */
    public static SharedModel start(Loader loader, List<String> texts) {
        BatchCheck.checkSettings(loader);
        InputPlan plan = loader.plan();
        Settings settings = plan.settings();
        RowMaker rows = new RowMaker(plan, loader.model().tableRows());
        Path tokenizer = settings.preparation().tokenizer();
        TextEncoder encoder = tokenizer == null
                ? null
                : TextEncoder.open(tokenizer, settings.preparation().truncate(), rows.maxLength());
        List<BatchRunner> runners = new ArrayList<>();
        try {
            while (runners.size() < settings.sharing().streams()) {
                runners.add(new BatchRunner(loader.open(), loader, rows));
            }
            List<Row> real = texts.stream()
                    .map(text -> rows.of(text, requireNonNull(encoder)))
                    .toList();
            BatchCheck.checkAnswers(
                    runners.get(0), rows, real, plan.batch(), settings.sharing().tolerance());
        } catch (RuntimeException e) {
            runners.forEach(BatchRunner::close);
            Optional.ofNullable(encoder).ifPresent(TextEncoder::close);
            throw e;
        }
        SharedModel model = new SharedModel(plan, rows, encoder, runners);
        for (Thread stream : model.streams) {
            stream.setDaemon(true);
            stream.start();
        }
        return model;
    }

    /** What it was opened with, and the sizes that followed from the model. */
    public Settings settings() {
        return plan.settings();
    }

    /** A text's embedding, of length 1. */
    public float[] embed(String text, Pooling pooling) {
        return run(text).embedding(pooling);
    }

    /** The embeddings of any number of texts, in their order. It keeps to a quarter of the queue, to leave room for other callers. */
    public List<float[]> embedAll(List<String> texts, Pooling pooling) {
        checkMayWait();
        int window =
                Math.max(1, Math.min(MOST_TEXTS_IN_FLIGHT, settings().sharing().queue() / 4));
        List<float[]> embeddings = new ArrayList<>();
        Deque<CompletableFuture<Response>> inFlight = new ArrayDeque<>();
        try {
            for (Iterator<String> left = texts.iterator(); left.hasNext() || !inFlight.isEmpty(); ) {
                if (left.hasNext() && inFlight.size() < window) {
                    inFlight.add(submit(left.next()));
                } else {
                    embeddings.add(await(inFlight.remove()).embedding(pooling));
                }
            }
            return embeddings;
        } finally {
            inFlight.forEach(request -> request.cancel(false));
        }
    }

    /** Waits for the answer. An interrupt withdraws the request and throws {@link CancellationException}, and the thread stays interrupted. */
    public Response run(Request request) {
        checkMayWait();
        return PlainException.traced(() -> await(submit(request)));
    }

    /** The same for a text, which needs a tokenizer in the settings. */
    public Response run(String text) {
        checkMayWait();
        return PlainException.traced(() -> await(submit(text)));
    }

    /**
     * Does not wait. A stream's thread completes the future, so give slow work to its {@code Async} methods. Cancelling it, or
     * {@code orTimeout}, withdraws a request that still waits.
     */
    public CompletableFuture<Response> submit(Request request) {
        queue.checkRoom();
        return queue.add(rows.of(request.values));
    }

    /** The same for a text, which is tokenized on this thread. */
    public CompletableFuture<Response> submit(String text) {
        if (encoder == null) {
            throw new BadInputException(
                    "The settings name no tokenizer. Run capacity with -p inputs=NAME=text:FILE, or call tokenizer() on the builder.");
        }
        queue.checkRoom();
        return queue.add(rows.of(text, encoder));
    }

    /** Where a picture comes to lie in an input, for mapping boxes back to it. */
    public Fit fit(String input, Picture picture) {
        return plan.picturesOf(input).fit(picture, plan.input(input).shape());
    }

    /** Lets the calls that are running finish, fails the requests that wait, and frees the models. Closing twice does nothing. */
    @Override
    public void close() {
        queue.close();
        // A stream that closes the model from a callback cannot wait for itself, or for another that does the same.
        if (!streams.contains(Thread.currentThread())) {
            streams.forEach(SharedModel::joinUninterruptibly);
        }
        if (encoder != null) {
            encoder.close();
        }
    }

    /** A stream closes its own model, so no call can be running then. */
    private void serve(BatchRunner runner) {
        try (runner) {
            for (List<RequestQueue.Waiting> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
                answer(runner, batch);
            }
        } finally {
            queue.close();
        }
    }

    /** After a failure each request runs alone, so that only the one at fault fails. */
    private static void answer(BatchRunner runner, List<RequestQueue.Waiting> batch) {
        try {
            List<Response> responses =
                    runner.run(batch.stream().map(request -> request.row).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).complete(responses.get(i));
            }
        } catch (RuntimeException | Error failure) {
            if (batch.size() == 1) {
                batch.get(0).completeExceptionally(failure);
            } else {
                batch.forEach(request -> answer(runner, List.of(request)));
            }
        }
    }

    private void checkMayWait() {
        if (streams.contains(Thread.currentThread())) {
            throw new IllegalStateException(
                    "A callback on a stream's thread cannot wait for the model. Use submit(), or an Async callback.");
        }
    }

    private static Response await(CompletableFuture<Response> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            answer.cancel(false);
            Thread.currentThread().interrupt();
            throw new CancellationException("The thread was interrupted while it waited for the model.");
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(requireNonNullElse(e.getCause(), e));
        }
    }

    private static void joinUninterruptibly(Thread stream) {
        boolean interrupted = false;
        while (stream.isAlive()) {
            try {
                stream.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
