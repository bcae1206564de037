package consumer.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tensormark.gate.StoredComparison;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.Verdicts;
import dev.tensormark.workload.meter.AverageMeter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetersAndGateTest {
    @Test
    void aMeterKeepsItsWindow() {
        AverageMeter loss = new AverageMeter(3);
        List.of(100, 1, 2, 9).forEach(loss::update);
        assertEquals(2, loss.median());
    }

    @Test
    void theGateJudgesTwoJmhFiles(@TempDir Path folder) throws IOException {
        Verdicts verdicts = StoredComparison.of(
                jmhFile(folder.resolve("base.json"), 10), jmhFile(folder.resolve("new.json"), 20), 0.05, null);
        assertTrue(verdicts.fail());
        assertTrue(new VerdictReport(verdicts, false).toHtml().contains("1 regressed"));
    }

    @Test
    void noNativeLibraryAndNoBenchmarkIsInherited() {
        for (String resource : List.of(
                "ai/onnxruntime",
                "org/nd4j",
                "org/bytedeco",
                "com/sun/jna",
                "jcuda",
                "ai/djl",
                "org/apache/arrow",
                "META-INF/BenchmarkList")) {
            assertNull(ClassLoader.getSystemResource(resource), resource);
        }
    }

    private static Path jmhFile(Path file, int ms) throws IOException {
        return Files.writeString(file, """
                [{"benchmark": "a.B.c", "mode": "avgt", "threads": 1, "primaryMetric":
                  {"score": N.1, "scoreUnit": "ms/op", "rawData": [[N.0], [N.1], [N.2], [N.1], [N.1]]}}]
                """.replace("N", String.valueOf(ms)));
    }
}
