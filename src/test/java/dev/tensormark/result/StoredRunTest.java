package dev.tensormark.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The folder in the test resources is a real run in format 1. It must open whole in every later release. */
class StoredRunTest {
    private static final Path FORMAT_1 = Path.of("src/test/resources/released/run-inference");

    @TempDir
    Path copy;

    @Test
    void opensWhole() {
        Results results = Results.read(FORMAT_1);
        assertThat(results.run().cases())
                .extracting(
                        one -> one.params().get("engine") + " " + one.params().get("device") + " " + one.status())
                .containsExactly(
                        "onnxruntime cpu ok",
                        "onnxruntime gpu unavailable",
                        "openvino cpu ok",
                        "openvino gpu unavailable");
        assertThat(results.run().cases().get(2).facts())
                .containsEntry("precision", "bf16")
                .containsEntry("threads", 2);
        assertThat(results.run().environment().libraries()).containsEntry("openvino", "2026.4.0");
        assertThat(results.measurements())
                .hasSize(2)
                .allMatch(one ->
                        one.calls().total() > 0 && one.primary().forkMeans().size() == 2);
    }

    @Test
    void survivesBeingWrittenAgain() throws IOException {
        RunRecord record = new RunFolder(FORMAT_1).readRecord();
        new RunFolder(copy).write(record);
        assertThat(new RunFolder(copy).readRecord()).isEqualTo(record);
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Files.writeString(copy.resolve("run.json"), "{\"formatVersion\": 999}");
        assertThatThrownBy(() -> Results.read(copy)).hasMessageContaining("newer Tensormark");
    }

    @Test
    void anotherRunsNumbersAreNotTakenForThisOnes() throws IOException {
        Files.copy(FORMAT_1.resolve("run.json"), copy.resolve("run.json"));
        JmhFiles.write(copy.resolve("jmh.json"), JmhFiles.sampled(JmhFiles.INFER, "'batch':'3'", 3));
        assertThatThrownBy(() -> Results.read(copy)).hasMessageContaining("not from one run");
    }
}
