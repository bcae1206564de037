package dev.tensormark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.result.RunFolder;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import dev.tensormark.testing.Released;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drives the commands over the files in {@link Released}. */
@Tag("slow")
class ReleasedFilesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void copyFiles() throws IOException {
        FileUtils.copyDirectory(Released.FOLDER.toFile(), folder.toFile());
    }

    @Test
    void aRunKeepsItsRivalsAndItsRules() throws IOException {
        Path run = folder.resolve("run-rivals");
        Map<String, JsonNode> stored = Released.values(run.resolve("run.json"));

        JsonNode report = json(InProcess.tensormark("report", run.toString(), "--format", "json"));
        JsonNode verdicts = json(InProcess.tensormark("compare", run.toString(), run.toString(), "--format", "json"));
        new RunFolder(folder).write(new RunFolder(run).readRecord());

        assertThat(report.at("/comparisons/0/ratio").asDouble()).isCloseTo(54.9, within(0.05));
        assertThat(report.at("/comparisons/0/rounds").asInt()).isEqualTo(2);
        assertThat(report.at("/cases/0/score").asDouble()).isCloseTo(67.2, within(0.05));
        assertThat(report.at("/cases/1/load/otherProcesses").asDouble()).isEqualTo(0.649);
        assertThat(verdicts.at("/cases/0/threshold").asDouble()).isEqualTo(0.15);
        assertThat(Released.values(folder.resolve("run.json"))).containsAllEntriesOf(stored);
    }

    @Test
    void verdictsKeepTheirPairsAndCauses() throws IOException {
        Path verdicts = folder.resolve("verdicts-explained");

        ChildJvm.Exit exit = InProcess.tensormark("report", verdicts.toString(), "--format", "json");

        assertThat(Released.values(exit.out()))
                .as(exit.err())
                .containsKeys("/cases/0/pairs/3/ratio", "/cases/0/causes/0/name", "/cases/0/stacks/0/depth")
                .containsAllEntriesOf(Released.values(verdicts.resolve("verdicts.json")));
        assertThat(InProcess.tensormark("report", verdicts.toString()).out()).contains("shop.Cart.tax", "4 pairs");
    }

    /** Whether the cameras fit depends on this machine, so the exit status is not held. */
    @Test
    @NeedsOnnxRuntime
    void aGuardRunsAsItWasWritten() throws Exception {
        ChildJvm.Exit exit = besideTheModel("run --profile capacity/profile.json --out guarded");

        assertThat(folder.resolve("guarded/run.json")).as(exit.err()).exists();
        assertThat(new ObjectMapper()
                        .readTree(folder.resolve("guarded/run.json").toFile())
                        .toString())
                .contains(
                        "\"status\":\"ok\"",
                        "\"cameras\":\"50\",\"load\":\"capacity/settled-load.json\",\"pacedMillis\":\"5000\"",
                        "\"forks\":1",
                        "\"iterations\":1,\"iterationMillis\":2000,\"timeoutMillis\":180000",
                        "\"misses\":0.05");
    }

    @ParameterizedTest
    @NeedsOnnxRuntime
    @CsvSource({"box.json, 1", "capacity/settled-load.json, 0"})
    void aLoadFileAsksForTheSameBox(String file, int otherBatches) throws Exception {
        JsonNode box = json(besideTheModel("capacity --cameras 2 --periods 4 --format json --load " + file));

        assertThat(box.get("arrivals").asText()).isEqualTo("spread");
        assertThat(box.get("models").valueStream().map(ReleasedFilesTest::demand))
                .containsExactly(
                        "mask.onnx 100.0 200.0 200.0 4x257 onnxruntime f32 1 1",
                        "metricgan 500.0 500.0 500.0 8x257 onnxruntime f32 1 1");
        assertThat(box.at("/models/0/runnersUp")).hasSize(otherBatches);
    }

    /** No command reads bisect.json, so the programs that do must find each key again. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aBisectionStillHasEveryKey() throws Exception {
        Repository project = new Repository(folder)
                .library(1)
                .benchmark("@Param(\"20\") int items; " + Repository.NAPS)
                .commit()
                .library(4)
                .commit();
        String[] command = ArrayUtils.insert(
                0,
                Repository.JAVAC.toArray(String[]::new),
                "bisect",
                "--good",
                "HEAD~1",
                "--threshold",
                "40%",
                "--format",
                "json");

        ChildJvm.Exit exit = project.tensormark(".", command);

        assertThat(keys(json(exit).toString()))
                .containsAll(keys(Files.readString(folder.resolve("bisection/bisect.json"))));
    }

    private ChildJvm.Exit besideTheModel(String command) throws Exception {
        InProcess.tensormark("model", "export", folder.resolve("mask.onnx").toString());
        return new ChildJvm(folder).tensormark(command.split(" "));
    }

    private static String demand(JsonNode model) {
        return Stream.of(
                        "model periodMs budgetMs deadlineMs params/shape params/engine params/precision params/threads params/streams"
                                .split(" "))
                .map(key -> model.at("/" + key).asText())
                .collect(joining(" "));
    }

    private static List<String> keys(String json) throws IOException {
        return Released.values(json).keySet().stream()
                .map(path -> path.replaceAll("/\\d+", ""))
                .toList();
    }

    private static JsonNode json(ChildJvm.Exit exit) throws IOException {
        assertThat(exit.out()).as(exit.err()).isNotEmpty();
        return new ObjectMapper().readTree(exit.out());
    }
}
