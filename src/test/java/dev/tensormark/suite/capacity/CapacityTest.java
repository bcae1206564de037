package dev.tensormark.suite.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Load;
import dev.tensormark.result.Results;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.workload.inference.CameraServer;
import dev.tensormark.workload.inference.PacedResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import onnx.Onnx.ModelProto;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.shade.protobuf.ByteString;

/** The search and the confirmation against made-up machines, and the whole command on a real model. */
@Tag("slow")
class CapacityTest {
    private static final CapacityRequest REQUEST = request(100, 1000);

    private static final Demand DEMAND = REQUEST.load().models().get(0);
    private static final List<List<Choice>> ONE_MODEL =
            List.of(List.of(new Choice(DEMAND, new CameraSetting(engine("fast", "f32"), 16, 1, 2), 0.01, true)));

    private final List<CameraSetting> tried = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void theSearchClimbsToTheBestWithoutTryingEverything() {
        CapacitySearch search = search(1);
        assertThat(search.run().get(0).setting()).hasToString("fast cpu f32, batch 32, 4 streams of 1 thread");
        assertThat(tried)
                .hasSizeLessThan(10)
                .filteredOn(setting -> setting.engine().startsWith("slow"))
                .hasSize(1);
        assertThat(search.leftOut()).singleElement().asString().contains("bf16", "over the tolerance");
    }

    @Test
    void aSlowModelIsTriedDownToOneCamera() {
        assertThat(search(60).run().get(0))
                .satisfies(best -> assertThat(best.score()).isGreaterThanOrEqualTo(1));
        assertThat(search(5000).run().get(0).score()).isLessThan(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 100, 400})
    void thePacedRunDecidesWhateverTheEstimate(int estimate) {
        Confirmation.Outcome outcome = confirmation(0.001).findMost(ONE_MODEL, estimate);

        CapacityAnswer.Paced paced = outcome.trial().services().get(0).toPaced();
        assertThat(outcome.met()).isTrue();
        assertThat(paced.cameras()).isBetween(70, 100);
        assertThat(paced.periods()).isEqualTo(60);
        assertThat(paced.lastCameraMs()).containsOnlyKeys("p50", "max");
        assertThat(outcome.curve())
                .anyMatch(trial -> trial.cameras() < paced.cameras())
                .anyMatch(trial -> trial.cameras() > paced.cameras());
    }

    @Test
    void anEngineThatIsSlowAfterIdlingFitsNoCamera() {
        assertThat(confirmation(0.2).findMost(ONE_MODEL, 5).met()).isFalse();
        assertThat(confirmation(0.001)
                        .check(ONE_MODEL, 150)
                        .trial()
                        .services()
                        .get(0)
                        .missed())
                .isEqualTo(15);
    }

    @Test
    @NeedsOnnxRuntime
    void theCommandChecksCamerasAndWritesAProfileThatPlans() throws Exception {
        TestModels.write(folder, TestModels.matMul(1, "", 4));
        ChildJvm jvm = new ChildJvm(folder);
        ChildJvm.Exit exit =
                jvm.tensormark(("capacity|--budget|299.5ms|--period|333.3ms|--periods|4|--cameras|5|--format|json"
                                + "|-p|model=a model.onnx|-p|engine=onnxruntime|-p|streams=2")
                        .split("\\|"));
        assertThat(exit.status()).as(exit.err()).isEqualTo(3);
        assertThat(exit.err()).contains("too short to confirm");
        JsonNode answer = new ObjectMapper().readTree(exit.out());
        assertThat(answer.get("budgetMs").asDouble()).isEqualTo(299.5);
        assertThat(answer.at("/params/periodMillis").asText()).isEqualTo("333.3");
        assertThat(folder.resolve(answer.get("profile").asText())).content().contains("299.5ms");
        assertThat(answer.get("cameras").asInt()).isEqualTo(5);
        assertThat(answer.at("/params/batch").asText()).isEqualTo("1");
        assertThat(answer.at("/paced/meanWaitMs").asDouble())
                .isPositive()
                .isLessThan(answer.at("/paced/lastCameraMs/max").asDouble());
        assertThat(jvm.tensormark("run", "--profile", answer.get("profile").asText(), "--dry-run")
                        .out())
                .contains("cameras=5", "streams=2", "precision=f32", "reference=results/capacity/reference-");

        Path profile = folder.resolve(answer.get("profile").asText());
        Files.writeString(
                profile,
                Files.readString(profile)
                        .replace("\"forks\" : 4", "\"forks\" : 1")
                        .replace("14975ms", "100ms"));
        ModelProto.Builder zeroed = TestModels.matMul(1, "", 4).toBuilder();
        zeroed.getGraphBuilder().getInitializerBuilder(0).setRawData(ByteString.copyFrom(new byte[64]));
        TestModels.write(folder, zeroed.build());
        ChildJvm.Exit guard = jvm.tensormark("run", "--profile", profile.toString());
        assertThat(guard.err()).contains("'y' is off by 100%", "over the tolerance of 1%");
        assertThat(guard.status()).isEqualTo(1);
        assertThat(AnswerFolder.choose(profile.getParent(), "cameras-14"))
                .isEqualTo(profile.resolveSibling("cameras-14"));
    }

    @Test
    void anEarlierAnswerIsMovedAside() throws IOException {
        Files.writeString(folder.resolve("profile.json"), "edited by hand");
        CapacityAnswer.Estimate estimate = new CapacityAnswer.Estimate(Map.of(), 20, 3);

        AnswerFolder.save(
                sizing(new CapacityAnswer(
                        3, 48, 100, 0.01, Map.of(), Map.of(), null, estimate, List.of(), List.of(), null)),
                folder,
                line -> {});

        assertThat(folder.resolve("profile.json")).content().contains("3 cameras fit");
        assertThat(Results.children(folder)).anySatisfy(file -> assertThat(file).hasContent("edited by hand"));
    }

    @Test
    void whereNothingFitsNoPartOfAnEarlierAnswerStays() throws IOException {
        for (String name : List.of("profile.json", "settings.json", "settings-2.json")) {
            Files.writeString(folder.resolve(name), "earlier");
        }
        CapacityAnswer.Estimate estimate = new CapacityAnswer.Estimate(Map.of(), 20, 0);

        AnswerFolder.save(
                sizing(new CapacityAnswer(
                        0, 2.5, 33.3, 0.01, Map.of(), Map.of(), null, estimate, List.of(), List.of(), null)),
                folder,
                line -> {});

        assertThat(Results.children(folder))
                .extracting(file -> file.getFileName().toString())
                .hasSize(4)
                .doesNotContain("profile.json", "settings.json", "settings-2.json");
        assertThat(folder.resolve("capacity.html")).content().contains("2.5 ms", "33.3 ms");
    }

    @ParameterizedTest
    @CsvSource({"generated, false, f32", "given, false, int8", "generated, true, int8"})
    void aLowerPrecisionNeedsRealSamplesOrToBeAskedFor(String data, boolean asked, String winner) {
        CapacitySearch search = new CapacitySearch(
                new CameraChoices(
                        List.of(engine("e", "f32"), engine("e", "int8")),
                        List.of(1),
                        false,
                        List.of(new CameraChoices.Split(1, 1)),
                        List.of()),
                new Demand(
                        DEMAND.budget(),
                        DEMAND.period(),
                        false,
                        asked ? Map.of("precision", List.of("f32", "int8")) : Map.of()),
                AccuracyLimit.ofShare(0.01),
                setting -> new CameraForks.Probe(
                        setting.engine().endsWith("int8") ? 1e-3 : 2e-3,
                        Map.of(
                                "precision",
                                setting.model().get("precision"),
                                "maxRelativeDeviation",
                                0.001,
                                "inputData",
                                data)),
                line -> {});

        assertThat(search.run().get(0).setting().engine()).endsWith(winner);
        assertThat(String.valueOf(search.lowerPrecision()))
                .contains(winner.equals("f32") ? "about 2.0 times as many" : "null");
    }

    @Test
    @NeedsOnnxRuntime
    void whereNoCameraFitsItExitsWithOne() throws Exception {
        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark("capacity --budget 1ms -p shape=300x257 -p batch=1 -p engine=onnxruntime -p streams=1"
                        .split(" "));
        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.out())
                .startsWith("Not even one camera fits a budget of 1 ms")
                .containsPattern("best call took .* times the 1 ms")
                .contains("Best setting: engine=onnxruntime");
    }

    @Test
    void anEngineWhoseOutputAloneHoldsNanDoesNotWin() {
        CameraChoices choices = new CameraChoices(
                List.of(engine("slow", "f32"), engine("fast", "f32")),
                List.of(1),
                false,
                List.of(new CameraChoices.Split(1, 1)),
                List.of());
        CapacitySearch search = new CapacitySearch(
                choices,
                DEMAND,
                AccuracyLimit.ofShare(0.01),
                setting -> setting.engine().startsWith("fast")
                        ? new CameraForks.Probe(0.001, Map.of("precision", "f32", "output", "NaN"))
                        : new CameraForks.Probe(0.01, Map.of("precision", "f32", "output", "agrees")),
                line -> {});
        assertThat(search.run())
                .singleElement()
                .matches(found -> found.setting().engine().startsWith("slow"));
        assertThat(search.leftOut()).singleElement().asString().contains("NaN");
    }

    @Test
    @NeedsOnnxRuntime
    void theFirstPeriodStartsWithTheFirstWait() throws Exception {
        try (CameraServer server = CameraServer.start(
                Map.of("batch", "1", "shape", "1x257", "cameras", "1", "streams", "1", "periodMillis", "20"))) {
            Thread.sleep(50);
            long before = System.nanoTime();
            server.awaitWindows();

            assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(Duration.ofMillis(20));
        }
    }

    private CapacitySearch search(double slowness) {
        CameraChoices choices = new CameraChoices(
                List.of(engine("slow", "f32"), engine("fast", "f32"), engine("fast", "bf16")),
                List.of(1, 2, 4, 8, 16, 32, 64, 128),
                true,
                List.of(new CameraChoices.Split(4, 1), new CameraChoices.Split(2, 2), new CameraChoices.Split(1, 4)),
                List.of());
        return new CapacitySearch(
                choices,
                DEMAND,
                AccuracyLimit.ofShare(0.01),
                setting -> {
                    tried.add(setting);
                    double each =
                            (setting.engine().startsWith("slow") ? 2e-3 : 1e-3) * (setting.batch() > 32 ? 1.2 : 1);
                    return new CameraForks.Probe(
                            slowness * (2e-3 + each * setting.batch()) / Math.sqrt(setting.threads()),
                            Map.of(
                                    "precision",
                                    setting.model().get("precision"),
                                    "maxRelativeDeviation",
                                    setting.engine().endsWith("f32") ? 0.0 : 0.02));
                },
                line -> {});
    }

    private static Confirmation confirmation(double secondsACamera) {
        return new Confirmation(
                REQUEST,
                run -> List.of(new PacedResult(
                        Collections.nCopies(
                                (int) run.length().toSeconds(),
                                new PacedResult.Wait(run.cameras() * secondsACamera, 0)),
                        0,
                        0)),
                line -> {});
    }

    @ParameterizedTest
    @CsvSource({"0.95,spinning=off", "0.8,''"})
    void spinningMustEarnItsCores(double timeWithSpinning, String options) {
        CameraChoices choices = new CameraChoices(
                List.of(engine("onnxruntime", "f32")),
                List.of(1),
                false,
                List.of(new CameraChoices.Split(2, 1)),
                List.of());

        assertThat(new CapacitySearch(
                                choices,
                                DEMAND,
                                AccuracyLimit.ofShare(0.01),
                                setting -> new CameraForks.Probe(
                                        1e-3 * (setting.options().isEmpty() ? timeWithSpinning : 1),
                                        Map.of("precision", "f32")),
                                line -> {})
                        .run()
                        .get(0)
                        .setting()
                        .options())
                .isEqualTo(options);
    }

    @Test
    void aQuantizedFileIsHeldToTheTolerance() {
        CameraChoices choices = new CameraChoices(
                List.of(engine("fast", "f32")), List.of(1), false, List.of(new CameraChoices.Split(1, 1)), List.of());
        CapacitySearch search = new CapacitySearch(
                choices,
                DEMAND,
                AccuracyLimit.ofShare(0.01),
                setting -> new CameraForks.Probe(
                        1e-3,
                        Map.of("precision", "f32+quantized", "referenceSha256", "0", "maxRelativeDeviation", 0.03)),
                line -> {});

        assertThat(search.run()).isEmpty();
        assertThat(search.leftOut())
                .singleElement()
                .asString()
                .contains("off by 3% of its largest value on generated input");
    }

    private static Map<String, String> engine(String name, String precision) {
        return Map.of("engine", name, "device", "cpu", "precision", precision);
    }

    @Test
    void aBudgetLongerThanThePeriodIsNotPassedOffAsTested() {
        CapacityAnswer.Estimate estimate = new CapacityAnswer.Estimate(Map.of(), 20, 0);
        CapacityDocument report = new CapacityDocument(
                sizing(new CapacityAnswer(
                        0,
                        48,
                        16,
                        0.01,
                        Map.of(),
                        Map.of(),
                        null,
                        estimate,
                        List.of(),
                        List.of(),
                        new Load(0.5, 0, 9, 0))),
                null);

        assertThat(Format.TEXT.render(report))
                .startsWith("Not even one camera fits a deadline of 16 ms")
                .contains("48 ms were not tested", "machine was busy");
        assertThat(Format.JSON.render(report)).contains("\"deadlineMs\" : 16.0");
    }

    private static CapacityRequest request(long budgetMs, long periodMs) {
        Demand demand = new Demand(Duration.ofMillis(budgetMs), Duration.ofMillis(periodMs), false, Map.of());
        return new CapacityRequest(new BoxLoad(List.of(demand), false), false, AccuracyLimit.NONE, 60, null);
    }

    private static Sizing sizing(CapacityAnswer answer) {
        double deadline = Math.min(answer.budgetMs(), answer.periodMs());
        return new Sizing(
                request((long) answer.budgetMs(), (long) answer.periodMs()),
                List.of(new Sizing.Part("", answer, deadline, null, null, false, List.of(), null, null)),
                0);
    }
}
