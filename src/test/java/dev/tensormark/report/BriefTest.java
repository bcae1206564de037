package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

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
    void allTablesFitATerminalAndExplainEachColumnOnce() {
        assertThat(TextLayout.document(reference.summary(), 100).lines()).allMatch(line -> line.length() <= 100);
        assertThat(Format.TEXT.render(reference)).containsOnlyOnce("Ratio: mean time");
    }
}
