package dev.tensormark.suite.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.cli.InProcess;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.stats.MissRate;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several models in one box: the file, the arrivals and the queue. */
@Tag("slow")
class LoadTest {
    private static final Duration PERIOD = Duration.ofMillis(10);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "model": "metricgan", "period": 16                                    | line 3, models[1].period: it must be a time
            "model": "metricgan", "budget": "1s"                                  | line 3, models[1].period: it is missing
            "model": "metricgan", "peroid": "1s"                                  | line 3, models[1].peroid: Unknown key 'peroid'. Did you mean 'period'?
            "model": "none.onnx", "period": "1s"                                  | line 3, models[1].model: The model none.onnx does not exist
            "model": "metricgan", "period": "1s", "params": {"batch": 1,~"engine": "x"} | line 4, models[1].params.engine: Unknown engine
            "model": "metricgan", "period": "1s", "params": {"cameras": 3}        | line 3, models[1].params.cameras: Unknown parameter
            "model": "metricgan", "period": "1s", "queue": 7                      | line 3, models[1].queue: it must be true or false
            "model": "metricgan", "period": "2h"                                  | line 3, models[1].period: it can be at most 1h
            "model": ["metricgan"], "period": "1s"                                | line 3, models[1].model: it needs text or a number
            "model": "metricgan", "period": "1s",~"budget": null                  | line 4, models[1].budget: it needs a value
            "model": "metricgan", "period": "1s", "params": 3                     | line 3, models[1].params: it must be an object
            "model": "metricgan", "period": "1s", "params": {"batch": {}}         | line 3, models[1].params.batch: a parameter needs a value
            "model": "metricgan", "period": "1s", "params": {"model": "a"}        | line 3, models[1].params.model: the entry names its model already
            "model": "metricgan", "period": "1s"}, 7, {                           | line 3, models[2]: it must be a JSON object with keys from: model, period
            "model": "metricgan" "period": "1s"                                   | line 3, column
            """)
    void aBadFileIsRefusedWithItsKeyAndLine(String entry, String message) throws IOException {
        Path file = Files.writeString(
                folder.resolve("load.json"),
                "{\"formatVersion\": 1, \"models\": [\n{\"model\": \"metricgan\", \"period\": \"1s\"},\n{"
                        + entry.replace('~', '\n') + "}]}");

        ChildJvm.Exit exit = InProcess.tensormark(
                "capacity",
                "--load",
                file.toString(),
                "--out",
                folder.resolve("out").toString());

        assertThat(exit.status()).isEqualTo(2);
        assertThat(exit.err()).contains(message).hasLineCount(1);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aQueueThatDrainsMissesOnlyWhatIsLateAndOneThatGrowsMissesAll() {
        Duration deadline = PERIOD.multipliedBy(10);

        assertThat(waits(i -> i == 50 ? 0.2 : i % 20 * 0.002).misses(PERIOD, deadline))
                .containsOnlyOnce(true);
        assertThat(waits(i -> 0.01 + i * 0.0003).misses(PERIOD, deadline)).containsOnly(true);
    }

    @Test
    void missesThatComeInOneBurstSayLessThanScatteredOnes() {
        MissRate scattered =
                MissRate.of(IntStream.range(0, 1000).mapToObj(i -> i % 50 == 0).toList(), 50);
        MissRate burst =
                MissRate.of(IntStream.range(0, 1000).mapToObj(i -> i < 20).toList(), 50);

        assertThat(scattered).hasToString("2.0% (95% interval: 1.2% to 3.1%)");
        assertThat(burst.high()).isGreaterThan(0.08);
        assertThat(MissRate.of(Collections.nCopies(60, false), 1)).hasToString("0.0% (95% interval: 0.0% to 6.0%)");
    }

    @Test
    void spreadWindowsGetABatchThatFillsInTime() {
        Choice choice = new Choice(
                new Demand(Duration.ofMillis(100), Duration.ofSeconds(1), false, Map.of()),
                new CameraSetting(Map.of(), 64, 1, 1),
                0.064,
                true);

        assertThat(choice.settingFor(256, false).batch()).isEqualTo(64);
        assertThat(choice.settingFor(256, true).batch()).isEqualTo(10);
    }

    @Test
    @NeedsOnnxRuntime
    void aWindowThatIsSpreadWaitsForItsBatch() {
        Duration period = Duration.ofMillis(40);
        try (CameraBox box = new CameraBox(
                List.of(new CameraBox.Model(
                        Map.of("batch", "2", "shape", "1x257", "threads", "1"), period, Duration.ofMinutes(1))),
                2)) {
            assertThat(box.pace(period.multipliedBy(3), true).get(0).periods())
                    .hasSize(3)
                    .allMatch(wait -> wait.last() > 0.02 && Math.abs(wait.last() - wait.mean() - 0.01) < 1e-6);
        }
    }

    @Test
    @NeedsOnnxRuntime
    void twoModelsGetAnAnswerAPageAndAGuardThatRuns() throws Exception {
        Path models = Files.createDirectory(folder.resolve("models, mine"));
        Files.write(models.resolve("sound.onnx"), TestModels.accumulator(0.5f).toByteArray());
        Files.write(models.resolve("picture.onnx"), TestModels.matMul(1, "", 4).toByteArray());
        String setting = "\"engine\": \"onnxruntime\", \"precision\": \"f32\", \"batch\": 1, \"streams\": 1";
        Files.writeString(models.resolve("load.json"), """
                {"formatVersion": 1, "models": [
                  {"model": "sound.onnx", "period": "50ms", "budget": "9s", "queue": true, "params": {%s, "inputs": "state=previous:state_out"}},
                  {"model": "picture.onnx", "period": "200ms", "budget": "9s", "queue": true, "params": {%s}}]}""".formatted(setting, setting));
        ChildJvm jvm = new ChildJvm(folder);

        ChildJvm.Exit exit = jvm.tensormark(
                "capacity",
                "--load",
                "models, mine/load.json",
                "--cameras",
                "3",
                "--periods",
                "4",
                "--allow-undecided",
                "--format",
                "json");

        assertThat(exit.status()).as(exit.err()).isZero();
        JsonNode answer = new ObjectMapper().readTree(exit.out());
        assertThat(answer.get("cameras").asInt()).isEqualTo(3);
        assertThat(answer.get("models").findValues("paced"))
                .extracting(paced -> paced.get("periods").asInt())
                .containsExactly(16, 4);
        assertThat(answer.at("/models/0/missRate/high").asDouble()).isBetween(0.1, 0.3);
        assertThat(answer.at("/models/0/reproduce/lines").toString())
                .contains("setIntraOpNumThreads(1)", "setSymbolicDimensionValue");
        assertThat(folder.resolve("results/capacity/capacity.html"))
                .content()
                .contains("picture.onnx: latency against cameras", "answer: 3 cameras");
        ChildJvm.Exit guard =
                jvm.tensormark("run", "--profile", answer.get("profile").asText());
        assertThat(guard.status()).as(guard.err()).isZero();
        assertThat(folder.resolve("results/latest/run.json")).content().contains("maxMissRate");
    }

    private static PacedResult waits(IntToDoubleFunction seconds) {
        return new PacedResult(
                IntStream.range(0, 100)
                        .mapToObj(i -> new PacedResult.Wait(seconds.applyAsDouble(i), 0))
                        .toList(),
                0,
                0);
    }
}
