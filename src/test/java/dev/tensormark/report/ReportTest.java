package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Results;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    private static final String PARAMS =
            "'engine':'openvino','device':'cpu','batch':'4','shape':'63x257','precision':'f32'";

    @TempDir
    Path folder;

    @Test
    void percentilesComeFromTheCallsAndNotFromJmhsOwn() throws IOException {
        JsonNode one = firstCase(report(JmhFiles.sampled(JmhFiles.INFER, PARAMS, 200)));
        assertThat(Stream.of("samples", "p50", "p95", "p99", "perCameraP50", "perCameraP95")
                        .map(key -> one.get(key).asDouble()))
                .containsExactly(200.0, 100.5, 190.0, 198.0, 25.125, 47.5);
        assertThat(one.get("tooFewSamples")).hasToString("[\"p99\"]");
    }

    @Test
    void theTableMarksTooFewSamples() throws IOException {
        assertThat(Format.TEXT.render(report(JmhFiles.sampled(JmhFiles.INFER, PARAMS, 200))))
                .contains("""
                        Engine    Device  Precision  Batch  Shape   Mean  Samples  p50  p95   p99  p50/camera  p95/camera
                        --------  ------  ---------  -----  ------  ----  -------  ---  ---  ----  ----------  ----------
                        openvino  cpu     f32            4  63x257   101      200  101  190  198*        25.1        47.5
                        """)
                .contains("p99 needs 662", "settings asked for");
    }

    @ParameterizedTest
    @ValueSource(strings = {"avgt", "ss", "thrpt"})
    void iterationScoresAreNeverShownAsLatencies(String mode) throws IOException {
        RunDocument report = report(JmhFiles.entry(
                JmhFiles.INFER, mode, PARAMS, mode.equals("thrpt") ? "ops/ms" : "ms/op", 2, "'rawData':[[1,3]]"));
        for (String form : List.of(
                Format.TEXT.render(report),
                Format.MARKDOWN.render(report),
                Format.CSV.render(report),
                Format.JSON.render(report))) {
            assertThat(form).contains("openvino").doesNotContain("p50", "p99", "777.0", "amera");
        }
    }

    @Test
    void theTableShowsHowFarForksDiffer() throws IOException {
        String raw = "'rawDataHistogram':[[[[10,5]]],[[[12.5,5]]],[[[11,5]]]]";
        assertThat(Format.TEXT.render(report(JmhFiles.entry(JmhFiles.INFER, "sample", PARAMS, "ms/op", 11.2, raw))))
                .contains("Spread", " 25%");
    }

    @Test
    void anotherBenchmarksBatchIsNotCameras() throws IOException {
        JsonNode one = firstCase(report(JmhFiles.sampled("a.Queue.infer", "'batch':'4'", 20)));
        assertThat(one.has("p50")).isTrue();
        assertThat(one.has("perCameraP50")).isFalse();
    }

    @Test
    void rowsInDifferentUnitsGetDifferentTables() throws IOException {
        String inMillis = JmhFiles.sampled(JmhFiles.INFER, PARAMS, 20);
        assertThat(Format.TEXT.render(
                        report(inMillis, inMillis.replace("ms/op", "us/op").replace("'4'", "'1'"))))
                .contains("calls, in ms", "calls, in us");
    }

    @Test
    void aRunShowsWhatWasReallyInUseAndWhatWasNotMeasured() {
        String text = Format.TEXT.render(
                new RunDocument(List.of(Results.read(Path.of("src/test/resources/released/run-inference")))));
        assertThat(text)
                .containsPattern("openvino +cpu +bf16 \\(auto\\) +14 +63x257 .* \\d\\.\\de-04")
                .contains(
                        "untrained weights", "Threads: 2 (auto)", "AMD EPYC", "Not measured", "OpenVINO finds no GPU");
    }

    @Test
    void usersTextStaysText() throws IOException {
        RunDocument report =
                report(JmhFiles.sampled("a.B.c", "'a':'=1+1','b':'x|<b>*y*\\n[l](u)\\u001b','c':'-1.5'", 20));
        assertThat(Format.MARKDOWN.render(report)).contains("x\\|\\<b\\>\\*y\\*\\\\n\\[l\\](u)");
        assertThat(Format.TEXT.render(report))
                .contains("x|<b>*y*\\n[l](u)\\u001B")
                .doesNotContain("\u001b");
        CSVRecord row = CSVFormat.DEFAULT
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(Format.CSV.render(report)))
                .getRecords()
                .get(0);
        assertThat(row.toMap())
                .containsEntry("params.a", "'=1+1")
                .containsEntry("params.c", "-1.5")
                .containsEntry("p50", "10.5");
    }

    @Test
    void numbersIgnoreTheLocale() throws IOException {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertThat(Format.TEXT.render(report(JmhFiles.sampled(JmhFiles.INFER, PARAMS, 20))))
                    .contains("10.5");
        } finally {
            Locale.setDefault(before);
        }
    }

    private RunDocument report(String... entries) throws IOException {
        return new RunDocument(List.of(Results.read(JmhFiles.write(folder.resolve("jmh.json"), entries))));
    }

    private static JsonNode firstCase(RunDocument report) throws IOException {
        return new ObjectMapper()
                .readTree(Format.JSON.render(report))
                .get("cases")
                .get(0);
    }
}
