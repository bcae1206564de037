package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Results;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkloadTablesTest {
    @TempDir
    Path folder;

    @Test
    void aStackIsComparedWithTheCopyOfTheSameBytes() throws IOException {
        String size = "'src':'cpu','dst':'cpu','shape':'500x50','batch':'10'";
        String text = Format.TEXT.render(report(
                entry("ArrayStackBenchmark.stack", "avgt", size + ",'library':'nd4j'", "ms/op", 0.2),
                entry("ArrayStackBenchmark.copyLimit", "avgt", size, "us/op", 50),
                entry("ArrayStackBenchmark.copyLimit", "avgt", size.replace("10", "20"), "us/op", 100)));
        assertThat(text).containsPattern("cpu +cpu +500x50 +10 +nd4j +200 +5\\.00 +4\\.00");
    }

    @Test
    void aMeterRateIsShownAsATime() throws IOException {
        assertThat(Format.TEXT.render(report(
                        entry("MeterBenchmark.median", "thrpt", "'window':'50','library':'tensormark'", "ops/us", 40))))
                .containsPattern("median +50 +tensormark +25\\.0");
    }

    private static String entry(String name, String mode, String params, String unit, double score) {
        return JmhFiles.entry("dev.tensormark.bench." + name, mode, params, unit, score, "'rawData':[[" + score + "]]");
    }

    private RunDocument report(String... entries) throws IOException {
        return new RunDocument(List.of(Results.read(JmhFiles.write(folder.resolve("result.json"), entries))));
    }
}
