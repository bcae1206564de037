package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real engines, each in a JVM that starts with the library path that it needs. */
@NeedsOnnxRuntime
class EngineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"onnxruntime,static", "onnxruntime,dynamic", "openvino,static", "openvino,dynamic"})
    void givesTheReferenceAnswerInFullPrecision(String engine, String shapes) throws Exception {
        assertThat(scenario("answer", engine, "shapes=" + shapes, "batch=2", "shape=9x257"))
                .contains("precision: f32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bf16", "f16"})
    void computesInThePrecisionAskedForOrIsUnavailable(String precision) throws Exception {
        assertThat(scenario("answer", "openvino", "precision=" + precision, "batch=2", "shape=9x257"))
                .containsAnyOf("precision: " + precision, "unavailable: This cpu has no " + precision);
    }

    @ParameterizedTest
    @ValueSource(strings = {"onnxruntime", "openvino"})
    @Tag("slow")
    void callsLeaveMemoryFlat(String engine) throws Exception {
        Path model = TestModels.write(folder, TestModels.matMul(0, "n", 32));
        assertThat(scenario("calls", engine, "model=" + model, "batch=1", "shape=32"))
                .contains("resident growth");
    }

    /** The model's weights are 1 MiB, so a leak of one model a cycle would be 200 MiB. */
    @ParameterizedTest
    @ValueSource(strings = {"onnxruntime", "openvino"})
    @Tag("slow")
    void loadingLeavesMemoryFlat(String engine) throws Exception {
        Path model = TestModels.write(folder, TestModels.matMul(0, "n", 512));
        assertThat(scenario("loads", engine, "model=" + model, "batch=1", "shape=512"))
                .contains("resident growth");
    }

    @ParameterizedTest
    @ValueSource(strings = {"onnxruntime", "openvino"})
    @Tag("slow")
    void carriesStateThroughAStreamAndAllocatesNothingForIt(String engine) throws Exception {
        Path model = TestModels.write(folder, TestModels.accumulator(0.5f));
        Path frames = TestModels.npy(
                folder.resolve("frames.npy"),
                "200, 2",
                IntStream.rangeClosed(1, 400).asDoubleStream().toArray());

        assertThat(scenario(
                        "stream",
                        engine,
                        "model=" + model,
                        "batch=1",
                        "shape=2",
                        "inputs=x=each:" + frames + ";state=previous:state_out"))
                .contains("resident growth");
    }

    private String scenario(String name, String engine, String... params) throws Exception {
        // A heap that is resident from the start, and no optimising compiler, leave native growth as the only kind.
        ChildJvm jvm = new ChildJvm(folder)
                .withOptions("-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
        if (engine.equals("openvino")) {
            ChildJvm.needOpenVino();
        }
        String[] arguments = ArrayUtils.addAll(new String[] {name, "engine=" + engine, "threads=1"}, params);
        ChildJvm.Exit exit = jvm.finish(jvm.start(EngineScenarios.class, arguments));
        assertThat(exit.status()).as(exit.err()).isZero();
        return exit.out();
    }
}
