package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.Results;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class BriefTest {
    private final RunDocument reference = new RunDocument(List.of(Results.read(Path.of("results/reference"))));

    @Test
    void theEndOfARunFitsOneScreenWithMavensOwnLines() {
        String brief = TextLayout.document(reference.brief().summary(), 100);

        assertThat(brief.lines()).hasSizeLessThanOrEqualTo(32).allMatch(line -> line.length() <= 100);
        assertThat(brief).contains("p99", "overhead is");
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
