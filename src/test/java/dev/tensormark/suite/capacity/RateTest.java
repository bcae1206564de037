package dev.tensormark.suite.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.result.Outcome;
import dev.tensormark.serve.Pooling;
import dev.tensormark.serve.SharedModel;
import dev.tensormark.serve.graph.TextModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The search for a rate against made-up machines, and the commands on a text model. */
class RateTest {
    private static final double BUDGET = 10;

    @TempDir
    Path folder;

    private static CameraSetting streams(int count) {
        return new CameraSetting(Map.of("engine", "fast"), 8, 1, count);
    }

    /** Above the knee, every twentieth request is late. */
    private static RateTrial trial(double rate, int requests, double knee) {
        return RateTrial.of(
                rate,
                IntStream.range(0, requests)
                        .mapToDouble(i -> rate > knee && i % 20 == 0 ? 50 : 1)
                        .toArray(),
                1000);
    }

    /** Short runs cope with 100 requests a second for each stream. */
    private static RateSearch search(double kneeOfWholeRuns) {
        return new RateSearch(
                Duration.ofMillis((long) BUDGET),
                Duration.ofSeconds(30),
                task -> DoubleStream.of(400, 100, 200)
                        .mapToObj(rate -> trial(
                                rate, 100, 100 * Integer.parseInt(task.params().get("streams"))))
                        .toList(),
                task -> trial(task.rate(), task.requests(), kneeOfWholeRuns),
                line -> {});
    }

    @ParameterizedTest
    @CsvSource({"1000, 160, true", "100, 90, true", "1, 37, false"})
    void aWholeRunDecidesWhateverTheShortOnesPromise(double knee, double rate, boolean fits) {
        RateSearch.Result result = search(knee).run(List.of(streams(1), streams(2)), null);

        assertThat(result.setting().streams()).isEqualTo(2);
        assertThat(result.trial().rate()).isEqualTo(rate);
        assertThat(result.outcome()).isEqualTo(fits ? Outcome.Decided.CLEARED : Outcome.Decided.FAILED);
    }

    @Test
    void aLowRateGetsEnoughRequestsForAP99() {
        assertThat(search(100).run(List.of(streams(1)), 2.0).trial().millis()).hasSizeGreaterThanOrEqualTo(662);
    }

    @Test
    void onlyAWholeIntervalClearsARate() {
        double[] millis = IntStream.range(0, 1000)
                .mapToDouble(i -> i % 125 == 0 ? Double.POSITIVE_INFINITY : 1)
                .toArray();

        assertThat(RateTrial.of(10, millis, 1000).outcome(BUDGET)).isEqualTo(Outcome.NotChecked.SUSPECT);
        assertThat(RateTrial.of(10, new double[1000], 1000).outcome(BUDGET)).isEqualTo(Outcome.Decided.CLEARED);
        assertThat(RateTrial.of(10, new double[1000], 9).outcome(BUDGET)).isEqualTo(Outcome.Decided.FAILED);
    }

    @Test
    @NeedsOnnxRuntime
    @Tag("slow")
    void theCommandsTimeTextsAndSpeakOfNoCamera() throws Exception {
        TextModels.write(folder);
        Files.writeString(folder.resolve("texts.txt"), "a b\nc\nd e f g\n");
        ChildJvm jvm = new ChildJvm(folder);
        String model =
                "|-p|model=a model.onnx|-p|inputs=input_ids=text:texts.txt|-p|engine=onnxruntime|-p|precision=f32|-p|batch=2";

        ChildJvm.Exit sized = jvm.tensormark(
                ("capacity|--budget|2s|--rate|200|--duration|4s|--format|json|-p|streams=1|-p|threads=1" + model)
                        .split("\\|"));
        assertThat(sized.status()).as(sized.err()).isEqualTo(3);
        assertThat(sized.err()).contains("too short to confirm").doesNotContainIgnoringCase("camera");
        JsonNode answer = new ObjectMapper().readTree(sized.out());
        assertThat(answer.get("requestsPerSecond").asDouble()).isEqualTo(200);
        assertThat(answer.at("/paced/requests").asInt()).isEqualTo(800);
        assertThat(answer.at("/paced/latencyMs/p99").asDouble()).isPositive();
        assertThat(folder.resolve("results/capacity/capacity.html"))
                .content()
                .contains("200 requests a second fit")
                .doesNotContainIgnoringCase("camera");
        Files.move(folder.resolve("texts.txt"), folder.resolve("moved.txt"));
        try (SharedModel service = SharedModel.open(folder.resolve("results/capacity/settings.json"))) {
            assertThat(service.embed("a b", Pooling.FIRST)).containsExactly(0.8f, 0.6f);
        }
        Files.move(folder.resolve("moved.txt"), folder.resolve("texts.txt"));

        Path profile = folder.resolve(answer.get("profile").asText());
        ChildJvm.Exit guard = jvm.tensormark("run", "--profile", profile.toString());
        assertThat(guard.status()).as(guard.err()).isZero();
        ChildJvm.Exit missed = jvm.tensormark("run", "--profile", profile.toString(), "-p", "budgetMillis=0.001");
        assertThat(missed.status()).as(missed.err()).isEqualTo(1);

        ChildJvm.Exit run = jvm.tensormark(("run|infer$|--tables|--profile|smoke|--out|timed" + model).split("\\|"));
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("up to 512", "3 texts from texts.txt").doesNotContainIgnoringCase("camera");
        assertThat(folder.resolve("timed/report.html")).content().doesNotContainIgnoringCase("camera");
    }
}
