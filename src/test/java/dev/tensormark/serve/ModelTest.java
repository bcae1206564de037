package dev.tensormark.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.graph.TextModels;
import dev.tensormark.serve.picture.Fit;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.BufferOverflowException;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import onnx.Onnx.ModelProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@NeedsOnnxRuntime
class ModelTest {
    private static final String STATE = "state=previous:state_out";

    @TempDir
    Path folder;

    private Model accumulator() throws IOException {
        return Model.builder(TestModels.write(folder, TestModels.accumulator(1)))
                .threads(1)
                .inputs(STATE)
                .open();
    }

    @Test
    void eachStateIsCarriedByItselfInTheSameBuffers() throws IOException {
        try (Model model = accumulator()) {
            State other = model.newState();
            model.floatInput("x").put(new float[] {1, 2});
            model.run();
            FloatBuffer y = model.floatOutput("y");
            model.run();
            model.run();

            assertThat(model.floatOutput("y")).isSameAs(y);
            assertThat(y.get(1)).isEqualTo(12);
            assertThat(model.outputShape("y")).containsExactly(1, 2);
            assertThat(model.inputNames()).containsExactly("x");
            model.run(other);
            assertThat(y.get(1)).isEqualTo(4);
            model.state().reset();
            model.run();
            assertThat(y.get(0)).isEqualTo(2);
        }
    }

    @Test
    void misuseThrows() throws IOException {
        Model model = accumulator();
        assertThatThrownBy(() -> model.output("y")).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> model.input("X")).hasMessageContaining("Did you mean 'x'");
        assertThatThrownBy(() -> model.floatInput("x").put(new float[3])).isInstanceOf(BufferOverflowException.class);
        model.floatInput("x").put(1);
        assertThatThrownBy(model::run).hasMessageContaining("takes 2 floats, and was given 1");
        model.floatInput("x").put(new float[] {1, 1});
        model.run();
        FloatBuffer y = model.floatOutput("y");
        assertThatThrownBy(() -> y.put(0, 1)).isInstanceOf(ReadOnlyBufferException.class);
        try (Model wider = Model.builder(folder.resolve("a model.onnx"))
                .batch(2)
                .inputs(STATE)
                .open()) {
            assertThatThrownBy(() -> model.run(wider.state())).isInstanceOf(IllegalArgumentException.class);
        }

        model.close();
        model.close();

        assertThatThrownBy(model::run).hasMessage("The model is closed.");
        assertThatThrownBy(() -> model.input("x")).hasMessage("The model is closed.");
        assertThat(y.get(0)).isEqualTo(2);
    }

    @Test
    void ofTwoThreadsEachCallEitherCountsOrThrows() throws IOException {
        try (Model model = accumulator()) {
            model.floatInput("x").put(new float[] {1, 1});
            Supplier<Long> caller = () -> IntStream.range(0, 5000)
                    .filter(call -> {
                        try {
                            model.run();
                            return true;
                        } catch (IllegalStateException busy) {
                            return false;
                        }
                    })
                    .count();
            CompletableFuture<Long> other = CompletableFuture.supplyAsync(caller);
            long served = caller.get() + other.join();

            assertThat(model.floatOutput("y").get()).isEqualTo(2f * served);
        }
    }

    @Test
    void anOutputWhoseSizeFollowsAValueHasItsTrueSizeInEveryCall() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node(
                "Range", Map.of(), graph.floats("from", new float[] {0}), "end", graph.floats("step", new float[] {1}));
        ModelProto range =
                TestModels.model(graph, List.of(TestModels.port("end:float32:")), TestModels.port("y:float32:?"));
        try (Model model = Model.builder(TestModels.write(folder, range)).open()) {
            for (int end : new int[] {3, 3, 2, 5}) {
                model.floatInput("end").put(end);
                model.run();
                assertThat(model.outputShape(model.outputNames().get(0))).containsExactly(end);
            }
        }
    }

    @Test
    void savedSettingsOpenWithoutTheSamples() throws IOException {
        Path samples = TestModels.npy(folder.resolve("x.npy"), "2, 2", 1, 2, 3, 4);
        Map<String, String> params = TestModels.params(
                "model=" + TestModels.write(folder, TestModels.accumulator(1)),
                "shape=2",
                "batch=3",
                "inputs=x=each:" + samples + ";" + STATE);
        Path settings = Files.writeString(
                folder.resolve("settings.json"),
                JsonLayout.document(SettingsFile.of(InferenceCase.parse(params).settings(), folder)));
        Files.delete(samples);

        try (Model model = Model.open(settings)) {
            assertThat(model.inputShape("x")).containsExactly(3, 2);
            assertThat(model.inputNames()).containsExactly("x");
        }
    }

    @Test
    void aSizePastItsLimitOrOfAFixedAxisIsRefused() throws IOException {
        try (Model model =
                Model.builder(TextModels.write(folder)).batch(2).maxLength(8).open()) {
            assertThatThrownBy(() -> model.resize(1, 9))
                    .hasMessage("The length must be from 1 to the limit of 8, not 9.");
            assertThatThrownBy(() -> model.resize(3, 8)).hasMessageContaining("The batch must be");
            assertThatThrownBy(() -> model.intInput("input_ids")).hasMessageContaining("holds int64, not int32");
            model.resize(2, 3);
            model.longInput("input_ids").put(new long[3]);
            assertThatThrownBy(model::run).hasMessageContaining("takes 6 numbers, and was given 3");
        }
        try (Model model = accumulator()) {
            assertThatThrownBy(() -> model.resize(2, 1)).hasMessageContaining("The batch is fixed at 1");
        }
    }

    @Test
    void aServiceGetsThePictureThatTheCheckGot() throws IOException {
        Path pictures = Path.of("src/test/resources/pictures");
        Path photo = pictures.resolve("turned-6.jpg");
        ModelFile file = ModelFile.read(pictures.resolve("means.onnx"));
        Settings checked = InferenceCase.parse(Map.of(
                        "model",
                        file.file().toString(),
                        "inputs",
                        "picture=pictures:" + photo + ":bgr:letterbox:mean=0.1/0.2/0.3"))
                .settings();
        Path settings = Files.writeString(
                folder.resolve("settings.json"), JsonLayout.document(SettingsFile.of(checked, folder)));

        try (Model model = Model.open(settings)) {
            Fit fit = model.putPicture("picture", 0, Picture.ofRgb(100, 25, new byte[7500]));
            assertThat(fit).isEqualTo(new Fit(0, 8, 32, 8, 100, 25));
            assertThat(fit.pictureY(12)).isEqualTo(12.5);
            model.putPicture("picture", 0, Picture.decode(Files.readAllBytes(photo)));
            assertThat(model.input("picture"))
                    .isEqualTo(SamplePlan.of(file.inputs(), Map.of(), checked, 1)
                            .makeTensors()
                            .get(0)
                            .get(0)
                            .memory());
        }
        try (Model model = Model.builder(file.file()).open()) {
            assertThatThrownBy(() -> model.putPicture("picture", 0, Picture.read(photo)))
                    .hasMessageContaining("do not say how");
        }
    }

    @Test
    void theFirstReleasesSettingsOpen() throws IOException {
        TestModels.write(folder, TestModels.accumulator(1));
        Path settings = Files.writeString(folder.resolve("settings.json"), """
                {"formatVersion": 1, "model": "a model.onnx", "engine": "onnxruntime", "device": "cpu", "precision": "f32",
                 "threads": "1", "streams": "2", "shapes": "static", "options": "spinning=off",
                 "inputs": "x=3x2;state=3x2;state=previous:state_out", "besideOthers": true}
                """);

        try (Model model = Model.open(settings)) {
            assertThat(model.inputShape("x")).containsExactly(3, 2);
            assertThat(model.settings().sharing().streams()).isEqualTo(2);
            assertThat(model.settings().sharing().besideOthers()).isTrue();
            assertThat(model.settings().options()).hasToString("spinning=off");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"model": "m.onnx", "engin": "openvino"} | Did you mean 'engine'
            {"model": "m.onnx", "threads": 0}        | line 1, threads
            {"model": ["m.onnx"]}                    | one text or number
            {"model": "m.onnx", "pictures": {"x": "bgt"}} | Did you mean 'bgr'
            {"engine": "openvino"}                   | path of a model
            {"formatVersion": 2}                     | newer Tensormark
            """)
    void wrongSettingsAreNamed(String json, String message) throws IOException {
        Path settings = Files.writeString(folder.resolve("settings.json"), json);

        assertThatThrownBy(() -> Model.open(settings))
                .isInstanceOf(UnreadableFileException.class)
                .hasMessageContaining(message);
    }
}
