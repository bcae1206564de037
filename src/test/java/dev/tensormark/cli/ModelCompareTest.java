package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@NeedsOnnxRuntime
@DisabledOnOs(OS.WINDOWS)
class ModelCompareTest {
    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void commitAModelToLfs() throws Exception {
        Repository.need("git-lfs");
        project = new Repository(folder);
        project.sh("git lfs install --local && git lfs track '*.onnx'");
        write(1, 2);
        project.commit();
    }

    private void write(float factor, int width) throws IOException {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Mul", Map.of(), "x", graph.floats("factor", new float[] {factor}));
        Files.write(
                project.top.resolve("m.onnx"),
                TestModels.model(
                                graph,
                                List.of(TestModels.port("x:float32:n," + width)),
                                TestModels.port("y:float32:n," + width))
                        .toByteArray());
    }

    /** One short pair settles nothing about the times, so only the outputs' verdict is of interest. */
    private ChildJvm.Exit compare(String... more) throws Exception {
        return project.tensormark(
                ".",
                ArrayUtils.insert(
                        0,
                        more,
                        "model",
                        "compare",
                        "HEAD:m.onnx",
                        "m.onnx",
                        "--max-time",
                        "1s",
                        "--metric",
                        "memory"));
    }

    @Test
    void theFilesAloneCanSettleIt() throws Exception {
        assertThat(compare())
                .returns(0, ChildJvm.Exit::status)
                .extracting(ChildJvm.Exit::out)
                .asString()
                .contains("are the same", "Base: HEAD:m.onnx");
        write(1, 3);
        assertThat(compare())
                .returns(1, ChildJvm.Exit::status)
                .extracting(ChildJvm.Exit::out)
                .asString()
                .contains("inputs or outputs changed", "[?x3]");
    }

    @Test
    void anAbsoluteLinkInTheOldCommitLeadsToTheOldModel() throws Exception {
        project.sh("ln -s \"$PWD/m.onnx\" latest.onnx");
        project.commit();
        write(1, 3);

        assertThat(project.tensormark(".", "model", "compare", "HEAD:latest.onnx", "m.onnx")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void otherOutputsAreUndecidedUntilSomethingJudgesThem() throws Exception {
        write(2, 2);
        assertThat(compare())
                .returns(3, ChildJvm.Exit::status)
                .extracting(ChildJvm.Exit::out)
                .asString()
                .containsPattern("inconclusive +outputs");
        assertThat(compare("--score", "top1", "--min-score", "1").out())
                .containsPattern("unchanged +outputs")
                .contains("scores 1");
        assertThat(compare("--tolerance", "20dB").status()).isEqualTo(1);
        write(Float.NaN, 2);
        assertThat(compare())
                .returns(1, ChildJvm.Exit::status)
                .extracting(ChildJvm.Exit::out)
                .asString()
                .contains("holds NaN");
    }
}
