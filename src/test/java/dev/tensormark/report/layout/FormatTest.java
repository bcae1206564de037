package dev.tensormark.report.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.FlameGraph;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.Explanation;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
    private static final String SECRET = "https://user:hunter2secret@example.test/";

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "MARKDOWN", "JSON", "HTML"})
    void masksASecretInLinesCellsAndNotes(Format format) {
        Table table = new TableBuilder<>(SECRET, List.of(SECRET))
                .text("Address", row -> row)
                .note(SECRET)
                .build();

        assertThat(format.render(Document.of(List.of(SECRET), List.of(table))))
                .contains("example.test")
                .doesNotContain("hunter2secret");
    }

    @Test
    void thePageFoldsChartsPastTheTwelfth() {
        List<Chart.Point> points = List.of(new Chart.Point(0, 1), new Chart.Point(1, 2));
        Chart chart = Chart.lines(
                        "Waits",
                        Chart.Axis.linear("x"),
                        Chart.Axis.linear("y"),
                        List.of(new Chart.Series("max", points)),
                        "")
                .get(0);

        String page =
                Format.HTML.render(() -> List.of(Section.ofCharts("Many", Collections.nCopies(14, chart), List.of())));

        assertThat(StringUtils.countMatches(page, "<figure>")).isEqualTo(14);
        assertThat(StringUtils.countMatches(StringUtils.substringAfter(page, "<summary>2 more charts"), "<figure>"))
                .isEqualTo(2);
    }

    @Test
    void thePageColoursAFrameByHowItChanged() {
        FlameGraph graph = FlameGraph.of(
                "Case", List.of(new Explanation.Frame(0, "all", 1, 2), new Explanation.Frame(1, "<init>", 0.75, 0.5)));
        Section causes = new Section("Causes", List.of(), List.of(), List.of(), List.of(), List.of(graph));

        assertThat(Format.HTML.render(() -> List.of(causes)))
                .contains(
                        "--depth: 0; --left: 0.0; --width: 100.0; --way: var(--regressed); --heat: 100%\"><bdi>all<",
                        "--depth: 1; --left: 0.0; --width: 25.0; --way: var(--improved); --heat: 100%\"><bdi>&lt;init&gt;<");
    }
}
