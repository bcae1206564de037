package dev.tensormark.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.graph.TextModels;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@NeedsOnnxRuntime
@Timeout(60)
class SharedModelTest {
    /** A batch that is not full waits for longer than any test takes. */
    private static final Duration FOR_EVER = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private Model.Builder texts() throws IOException {
        return Model.builder(TextModels.write(folder))
                .tokenizer(folder.resolve("tokenizer.json"))
                .threads(1);
    }

    private static float[] floats(Response response) {
        FloatBuffer values = response.floats("hidden");
        float[] all = new float[values.remaining()];
        values.get(all);
        return all;
    }

    @Test
    void aTextIsPooledOverItsOwnTokensAlone() throws IOException {
        try (SharedModel model = texts().batch(2).delay(FOR_EVER).share()) {
            List<float[]> mean = model.embedAll(List.of("a b", "h h h h"), Pooling.MEAN);
            List<float[]> first = model.embedAll(List.of("a b", "h h h h"), Pooling.FIRST);

            // The tokens give (4, 3) and (5, 3).
            assertThat(mean.get(0)).containsExactly(new float[] {0.83205f, 0.55470f}, within(1e-5f));
            assertThat(first.get(0)).containsExactly(0.8f, 0.6f);
        }
    }

    @Test
    void paddingThatTheCallerMaskedIsNotPooled() throws IOException {
        try (SharedModel model = texts().share()) {
            Response padded = model.run(new Request()
                    .with("input_ids", new long[] {8, 1, 2, 8})
                    .with("attention_mask", new long[] {0, 1, 1, 0}));

            for (Pooling pooling : Pooling.values()) {
                assertThat(padded.embedding(pooling)).containsExactly(model.embed("a b", pooling));
            }
        }
    }

    @Test
    void aRequestCannotSetWhatItsWholeBatchSharesOrReshapeAPicture() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Mul", Map.of(), "x", "gain");
        Path file = TestModels.write(
                folder,
                TestModels.model(
                        graph,
                        List.of(TestModels.port("x:float32:n,3,h,w"), TestModels.port("gain:float32:")),
                        TestModels.port("y:float32:n,3,h,w")));
        Path settings = Files.writeString(
                folder.resolve("settings.json"), "{\"model\": \"a model.onnx\", \"shapes\": \"dynamic\"}");
        try (SharedModel model = Model.builderFrom(settings)
                .batch(2)
                .inputs("h=4;w=4")
                .pictures("x", "")
                .share()) {
            assertThatThrownBy(() ->
                            model.run(new Request().with("x", new float[48]).with("gain", new float[] {2})))
                    .hasMessageContaining("one value for a whole batch");
            assertThatThrownBy(() -> model.run(new Request().with("x", new float[12])))
                    .hasMessageContaining("takes 48 values");
            byte[] white = new byte[3_000_000];
            Arrays.fill(white, (byte) 255);
            assertThat(model.run(new Request().with("x", Picture.ofRgb(1, 1_000_000, white)))
                            .floats("y")
                            .get(47))
                    .isEqualTo(1);
        }
        assertThatThrownBy(Model.builder(file).batch(2).inputs("h=4;w=4;gain=0")::share)
                .hasMessageContaining("the same answer each time");
    }

    @Test
    void savedSettingsCanBeResized() throws IOException {
        Path file = TextModels.write(folder);
        Path settings = Files.writeString(
                folder.resolve("settings.json"),
                JsonLayout.document(SettingsFile.of(
                        InferenceCase.parse(Map.of(
                                        "model", file.toString(), "batch", "8", "inputs", "input_ids=text:gone.txt"))
                                .settings(),
                        folder)));

        try (Model saved = Model.open(settings);
                Model smaller =
                        Model.builderFrom(settings).batch(1).maxLength(9).open()) {
            assertThat(saved.inputShape("attention_mask")).containsExactly(8, 512);
            assertThat(smaller.inputShape("attention_mask")).containsExactly(1, 9);
        }
    }

    @Test
    void onlyLikeLengthsShareABatchAndALoneRequestWaitsForTheDelay() throws IOException {
        try (SharedModel model = texts().batch(2).delay(FOR_EVER).share()) {
            CompletableFuture<Response> shorter = model.submit("a");
            CompletableFuture<Response> longer = model.submit("b ".repeat(100));

            assertThat(floats(model.run("c d"))).containsExactly(10, 3, 11, 3);
            assertThat(floats(shorter.join())).containsExactly(2, 2);
            assertThat(longer).isNotDone();
        }
        try (SharedModel model = texts().batch(2).delay(Duration.ofMillis(5)).share()) {
            assertThat(floats(model.run("a"))).containsExactly(2, 2);
        }
    }

    @Test
    void aFullQueueRefusesAndACancelledRequestMakesRoom() throws IOException {
        SharedModel model = texts().batch(8).queue(2).delay(FOR_EVER).share();
        CompletableFuture<Response> cancelled = model.submit("a");
        CompletableFuture<Response> waiting = model.submit("a");
        assertThatThrownBy(() -> model.submit("a"))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("queue is full");
        cancelled.cancel(false);
        CompletableFuture<Response> later = model.submit("a");

        model.close();
        model.close();

        assertThatThrownBy(waiting::join).hasRootCauseMessage("The model was closed before this request ran.");
        assertThat(later).isCompletedExceptionally();
        assertThatThrownBy(() -> model.run("a")).hasMessage("The model is closed.");
    }

    @Test
    void anInterruptWithdrawsTheRequest() throws IOException {
        try (SharedModel model = texts().batch(2).queue(1).delay(FOR_EVER).share()) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> model.run("a"))
                    .isInstanceOf(CancellationException.class)
                    .hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(model.submit("a")).isNotDone();
        }
    }

    @Test
    void aFailingCallFailsOnlyTheRequestAtFault() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Gather", Map.of(), graph.floats("table", new float[] {7, 8}, 2), graph.node("Abs", Map.of(), "x"));
        Path file = TestModels.write(
                folder,
                TestModels.model(graph, List.of(TestModels.port("x:int64:n,1")), TestModels.port("y:float32:n,1")));
        try (SharedModel model = Model.builder(file).batch(2).delay(FOR_EVER).share()) {
            CompletableFuture<Response> good = model.submit(new Request().with("x", new int[] {1}));

            assertThatThrownBy(() -> model.run(new Request().with("x", new long[] {5})))
                    .isInstanceOf(WorkloadException.class)
                    .hasMessageContaining("could not run the model")
                    .hasStackTraceContaining("aFailingCallFailsOnlyTheRequestAtFault");
            assertThat(good.join().floats("y").get()).isEqualTo(8);
            assertThat(good.join().shape("y")).containsExactly(1, 1);
        }
    }

    @Test
    void aCallbackMayCloseTheModelButNotWaitForIt() throws IOException {
        SharedModel model = texts().batch(2).delay(FOR_EVER).share();
        CompletableFuture<Response> first = model.submit("a");
        CompletableFuture<?> waits = first.thenRun(() -> model.run("a"));
        CompletableFuture<?> closes = first.thenRun(model::close);
        assertThat(model.submit("b").join().shape("hidden")).containsExactly(1, 1, 2);

        assertThatThrownBy(waits::join).hasMessageContaining("cannot wait for the model");
        assertThat(closes).succeedsWithin(FOR_EVER);
    }

    @Test
    void wrongRequestsAreNamed() throws IOException {
        try (SharedModel model = texts().maxLength(3).share()) {
            Map.<Runnable, String>of(
                            () -> model.run("a b c d"), "has 4 tokens, and the limit is 3",
                            () -> model.run("a".repeat(1_000_001)), "has 1000001 characters",
                            () -> model.run("z"), "holds the id 99, and the model knows 0 to 8",
                            () -> model.run(""), "has a length of 0",
                            () -> model.run(new Request()), "no values for the input 'input_ids'",
                            () -> model.run(new Request().with("input_id", new long[1])), "Did you mean 'input_ids'",
                            () -> model.run(new Request().with("input_ids", new long[4])), "takes 1 to 3",
                            () -> model.run(new Request().with("input_ids", new float[] {0.5f})), "holds int64",
                            () -> model.run(new Request()
                                            .with("input_ids", new long[2])
                                            .with("attention_mask", new long[1])),
                                    "and was given 2")
                    .forEach((call, message) -> assertThatThrownBy(call::run)
                            .isInstanceOf(BadInputException.class)
                            .hasMessageContaining(message));
        }
        try (SharedModel model = texts().maxLength(2).truncate(true).share()) {
            assertThat(floats(model.run("a b c d"))).containsExactly(4, 3, 5, 3);
        }
    }

    @Test
    void aModelOfAFixedSizeIsPadded() throws IOException {
        Model.Builder builder = texts();
        TestModels.write(folder, TextModels.summing("2,4", true));
        assertThatThrownBy(builder::share).hasMessageContaining("Set the batch to 2");
        try (SharedModel model = builder.batch(2).share()) {
            assertThat(model.embed("a b", Pooling.MEAN))
                    .containsExactly(new float[] {0.83205f, 0.55470f}, within(1e-5f));
            assertThatThrownBy(() -> model.run("a a a a a")).hasMessageContaining("the limit is 4");
        }
        TestModels.write(folder, TextModels.summing("1,4", true));
        try (SharedModel model = builder.batch(1).share()) {
            assertThat(model.embed("a b", Pooling.FIRST)).containsExactly(0.8f, 0.6f);
        }
    }

    @Test
    void requestsThatWouldMoveEachOthersAnswersAreNotBatched() throws IOException {
        assertThatThrownBy(texts().precision("int8").batch(2)::share)
                .hasMessageContaining("quantizes a whole batch on one scale");
        try (SharedModel alone = texts().precision("int8").share()) {
            assertThat(alone.embed("a b", Pooling.FIRST)).containsExactly(new float[] {0.8f, 0.6f}, within(0.01f));
        }
        Path quantized =
                Optimized.of(ModelFile.read(TextModels.write(folder)), true).toTemporaryFile();
        assertThatThrownBy(texts().model(quantized).batch(2)::share).hasMessageContaining("on one scale");

        Model.Builder builder = texts().batch(2);
        TestModels.write(folder, TextModels.summing("batch,tokens", false));
        assertThatThrownBy(builder::share).hasMessageContaining("The others in its batch move a request's answer");

        TestModels.write(folder, TestModels.accumulator(1));
        assertThatThrownBy(Model.builder(folder.resolve("a model.onnx")).inputs("state=previous:state_out")::share)
                .hasMessageContaining("carries state");
    }
}
