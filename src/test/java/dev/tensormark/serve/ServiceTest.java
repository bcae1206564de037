package dev.tensormark.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.graph.TextModels;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A service on the real engines, each in a JVM that starts with the library path that it needs. */
@NeedsOnnxRuntime
class ServiceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"onnxruntime", "openvino"})
    void servesManyThreadsAndLengthsAndClosesUnderLoad(String engine) throws Exception {
        ChildJvm.Exit exit = scenario(new ChildJvm(folder), "texts", engine, TextModels.write(folder));
        assertThat(exit.status()).as(exit.err()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"calls,onnxruntime", "calls,openvino", "states,onnxruntime", "states,openvino"})
    @Tag("slow")
    void memoryStaysFlat(String name, String engine) throws Exception {
        Path model =
                name.equals("calls") ? TextModels.write(folder) : TestModels.write(folder, TestModels.accumulator(1));
        // A heap that is resident from the start, and no optimizing compiler, leave native growth as the only kind.
        ChildJvm jvm = new ChildJvm(folder)
                .withOptions("-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
        ChildJvm.Exit exit = scenario(jvm, name, engine, model);
        assertThat(exit.status()).as(exit.out() + exit.err()).isZero();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withoutItsLibraryPathOpenVinoLoadsOrGivesTheLineToType() throws Exception {
        ChildJvm jvm = new ChildJvm(folder).withoutLibraryPath();
        ChildJvm.Exit exit = scenario(jvm, "texts", "openvino", TextModels.write(folder));
        assertThat(exit.status() == 0
                        || exit.err()
                                .contains("export LD_LIBRARY_PATH="
                                        + OpenVinoInstall.find().library().getParent()))
                .as(exit.err())
                .isTrue();
    }

    private static ChildJvm.Exit scenario(ChildJvm jvm, String name, String engine, Path model) throws Exception {
        if (engine.equals("openvino")) {
            ChildJvm.needOpenVino();
        }
        return jvm.finish(jvm.start(ServiceScenarios.class, name, engine, model.toString(), "100000"));
    }
}
