package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.Results;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BriefTest {
    private final RunDocument reference = new RunDocument(List.of(Results.read(Path.of("results/reference"))));

    @Test
    void theEndOfARunFitsOneScreenWithBothInferenceTablesAndEveryWorkload() {
        String brief = TextLayout.document(new RunBrief(Results.read(Path.of("results/reference"))).summary(), 120);

        assertThat(brief.lines()).hasSizeLessThanOrEqualTo(60).allMatch(line -> line.length() <= 120);
        assertThat(brief)
                .containsSubsequence(
                        "latency of single calls",
                        "p99",
                        "latency for each camera",
                        "p95",
                        "Stacking",
                        "Dataset",
                        "Meter",
                        "loop=trainer adds");
    }

    @Test
    void aCamerasTimeIsTheCallsOverItsBatchAndAtBatchOneIsNotRepeated(@TempDir Path folder) throws IOException {
        // The calls take 1 to 700 ms.
        IOFunction<Integer, String> at = batch -> Format.TEXT.render(new RunBrief(Results.read(JmhFiles.write(
                folder.resolve(batch + ".json"),
                JmhFiles.sampled(JmhFiles.INFER, "'engine':'openvino','batch':'" + batch + "'", 700)))));

        assertThat(at.apply(4))
                .containsPattern("(?s)openvino +4 +351 +351 +665 +693.*for each camera.*openvino +4 +87\\.6 +166\n");
        assertThat(at.apply(1)).containsOnlyOnce("665").contains("also the times for each camera");
    }

    @Test
    void largeAndSmallScoresShareAColumnWithThreeDigitsEach() {
        Table table = new TableBuilder<>("Mixed units", List.of(123456.789, 12.345, 9.996, 0.00123))
                .number("Score", row -> row)
                .build();

        assertThat(table.columns().get(0).cells()).containsExactly("123457      ", "12.3    ", "10.0    ", "0.00123");
    }

    @Test
    void passesThatDifferOnlyInTheirTextAreToldApart(@TempDir Path folder) throws IOException {
        Path results = JmhFiles.write(
                folder.resolve("jmh.json"),
                Stream.of("repeated", "varied")
                        .map(text -> JmhFiles.entry(
                                "dev.tensormark.bench.DatasetBenchmark.filter",
                                "avgt",
                                "'rows':'10','datasetFile':'generated','text':'" + text + "'",
                                "ms/op",
                                1,
                                "'rawData':[[1]]"))
                        .toArray(String[]::new));

        assertThat(Format.HTML.render(new RunDocument(List.of(Results.read(results)))))
                .contains(">Dataset filter over 10 rows<", ">Dataset filter over 10 rows of varied text<");
    }

    @Test
    void heapsOfTwoSizesAreGivenAsAlternatives() {
        assertThat(Format.HTML.render(reference))
                .containsPattern("-Xms\\d+m or -Xms\\d+m, ")
                .doesNotContainPattern("-Xms\\d+m -Xms");
    }

    @Test
    void aLoneRowKeepsItsNameAndFiguresAndTheRestBecomesANote() {
        Table brief = new TableBuilder<>("Guard", List.of("serve"))
                .text("Benchmark", row -> row)
                .text("engine", row -> "openvino")
                .text("Unit", row -> "ms/op")
                .number("p95", row -> 176.0)
                .build()
                .brief();

        assertThat(brief.columns()).extracting(Table.Column::header).containsExactly("Benchmark", "Unit", "p95");
        assertThat(brief.notes()).containsExactly("engine: openvino.");
    }

    @Test
    void allTablesFitATerminalAndExplainEachColumnOnce() {
        assertThat(TextLayout.document(reference.summary(), 100).lines()).allMatch(line -> line.length() <= 100);
        assertThat(Format.TEXT.render(reference)).containsOnlyOnce("Ratio: mean time");
    }
}
