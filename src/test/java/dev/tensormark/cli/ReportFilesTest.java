package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.Results;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code report} reads, and what it may replace. */
class ReportFilesTest {
    @TempDir
    Path folder;

    @Test
    void onlyItsOwnReportOfDataThatStillExistsIsReplaced() throws Exception {
        ChildJvm jvm = new ChildJvm(folder).withEnvironment(Map.of("TENSORMARK_CACHE_DIR", folder + "/cache"));
        for (String name : List.of("a", "b")) {
            JmhFiles.write(folder.resolve(name + ".json"), JmhFiles.sampled("a.B." + name, "", 20));
            // As in a container's image, where size and time do not tell two files apart.
            folder.resolve(name + ".json").toFile().setLastModified(0);
        }
        Path model = Files.write(folder.resolve("model.onnx"), new byte[] {8, 0, 1});

        assertThat(jvm.tensormark("report", "a.json", "--out", "model.onnx").status())
                .isEqualTo(2);
        assertThat(model).hasSize(3);
        jvm.tensormark("report", "a.json", "--out", "out.txt");
        assertThat(jvm.tensormark("report", "b.json", "--out", "out.txt").err()).isEmpty();
        Files.delete(folder.resolve("b.json"));
        assertThat(jvm.tensormark("report", "a.json", "--out", "out.txt").err()).contains("Moved the earlier report");
        assertThat(folder).isDirectoryContaining("glob:**/out-*.txt");
    }

    @Test
    void runsAreShownBesideVerdicts() throws IOException {
        for (String name : List.of("run-inference", "verdicts")) {
            FileUtils.copyDirectory(
                    new File("src/test/resources/released", name),
                    folder.resolve(name).toFile());
        }

        assertThat(InProcess.tensormark("report", folder.toString()).out())
                .contains("Inference: latency", "Change from base to new");
    }

    @Test
    void rowsAfterABlankLineOrARemarkAreKept() throws IOException {
        Path table = Files.writeString(folder.resolve("table.txt"), """
                Benchmark  (n)  Mode  Cnt  Score   Error  Units
                Box.fill     1  avgt    5  1.000 ± 0.010  us/op

                Box.fill     2  avgt    5  2.000 ± 0.010  us/op
                with the cache off:
                Lid.shut     3  avgt    5  3.000 ± 0.010  us/op

                Benchmark result is saved to jmh-result.json
                """);

        assertThat(Results.read(table).measurements())
                .extracting(one -> one.primary().score())
                .containsExactly(1.0, 2.0, 3.0);
    }
}
