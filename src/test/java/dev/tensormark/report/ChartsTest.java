package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.gate.StoredComparison;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.FlameGraph;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.view.InferenceView;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Results;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The numbers and names behind the page. */
class ChartsTest {
    private static final Path STORED = Path.of("src/test/resources/released/run-inference");

    @TempDir
    Path folder;

    @Test
    void theFastestCallAndTheFastestCameraAreToldApartAcrossUnits() throws IOException {
        String model = "'model':'m.onnx','shape':'4',";
        Table table = Fastest.table(
                new InferenceView()
                        .headline(cases(
                                JmhFiles.entry(
                                        JmhFiles.INFER,
                                        "avgt",
                                        model + "'batch':'1'",
                                        "ms/op",
                                        2,
                                        "'rawData':[[1],[3]]"),
                                JmhFiles.entry(
                                        JmhFiles.INFER,
                                        "avgt",
                                        model + "'batch':'10'",
                                        "us/op",
                                        5000,
                                        "'rawData':[[5000],[5000]]"),
                                JmhFiles.entry(
                                        JmhFiles.INFER,
                                        "avgt",
                                        model + "'batch':'20'",
                                        "ms/op",
                                        12,
                                        "'rawData':[[8],[16]]"))),
                false);
        assertThat(Format.TEXT.render(Document.of(table)))
                .containsPattern("A call of m.onnx +batch=1 +2 ms +batch=10 +2.50 \\(no interval\\) +not tested")
                .containsPattern("camera's share .* +batch=10 +500 us +batch=20 +1.20");
    }

    @Test
    void anOperationsTimeUnderThroughputIsThatOfOneOfItsThreads() throws IOException {
        Path file = JmhFiles.write(
                folder.resolve("threads.json"),
                JmhFiles.entry("a.B.c", "thrpt", "", "ops/us", 20, "'rawData':[[20]]")
                        .replaceFirst("(threads.\\s*:\\s*)1", "$14"));
        Path table = Files.writeString(
                folder.resolve("table.txt"),
                "Benchmark   Mode  Cnt  Score   Error   Units\nB.c        thrpt    5  20.000         ops/us\n");
        List<GateRule> rules = List.of(new GateRule("c", Map.of(), null, Map.of("mean", 100e-9)));

        assertThat(Format.HTML.render(new RunDocument(List.of(Results.read(file)))))
                .contains(">200 ns<");
        assertThat(StoredComparison.of(file, file, 0.05, rules).cases().get(0).brokenBudgets())
                .containsExactly("The mean time is 200 ns, over its budget of 100 ns.");
        // A text table does not say how many threads ran.
        assertThat(Format.HTML.render(new RunDocument(List.of(Results.read(table)))))
                .doesNotContain(" ns<");
        assertThat(StoredComparison.of(table, table, 0.05, rules).unchecked().budgets())
                .singleElement()
                .asString()
                .contains("how many threads");
    }

    @Test
    void theHighestRateIsTheFastest() throws IOException {
        List<MeasuredCase> cases = cases(
                JmhFiles.entry("a.B.slow", "thrpt", "", "ops/s", 10, "'rawData':[[10]]"),
                JmhFiles.entry("a.B.fast", "thrpt", "", "ops/s", 40, "'rawData':[[40]]"));
        assertThat(Format.TEXT.render(Document.of(Fastest.table(Fastest.others(cases), false))))
                .containsPattern("fast +25 ms +slow +4.00");
    }

    @Test
    void curvesEndWhereTheirSamplesDoAndCamerasShareTheCall() throws IOException {
        List<Chart> charts = new InferenceView().charts(cases(JmhFiles.sampled(JmhFiles.INFER, "'batch':'4'", 200)));
        assertThat(charts.get(0).series().get(0).points())
                .contains(new Chart.Point(100.5, 50))
                .endsWith(new Chart.Point(190, 95));
        assertThat(charts.get(1).series().get(0).points())
                .singleElement()
                .satisfies(point -> assertThat(point.y()).isCloseTo(25.125, within(1e-9)));
    }

    @Test
    void historyFollowsTheDatesAndMarksNewHardware() throws IOException {
        List<Results> runs = List.of(run("2030", "Other CPU"), run("2028", "AMD EPYC"), run("2029", "AMD EPYC"));
        List<Chart> charts = new History(
                        RunSequence.of(runs, false),
                        runs.stream()
                                .flatMap(run -> MeasuredCase.allOf(run).stream())
                                .toList())
                .charts();
        assertThat(charts).hasSize(2).allSatisfy(chart -> {
            assertThat(chart.x().ticks()).map(tick -> tick.substring(0, 4)).containsExactly("2028", "2029", "2030");
            assertThat(chart.marks())
                    .singleElement()
                    .matches(mark -> mark.x() == 1.5 && mark.label().contains("Other CPU"));
        });
        assertThat(Format.HTML.render(new RunDocument(runs))).contains("for the latest run: " + folder.resolve("2030"));
    }

    @Test
    void aShiftComesFirstWithItsCommitsAndAFailedRunLeavesAGap() throws IOException {
        List<Results> runs = new ArrayList<>();
        for (int run = 0; run < 9; run++) {
            int rate = run < 5 ? 300 : 200;
            runs.add(Results.read(JmhFiles.write(
                    folder.resolve(run + "-abcdef" + run + ".json"),
                    JmhFiles.entry(
                            run == 2 ? "a.B.other" : "a.B.c",
                            "thrpt",
                            "'size':'a b'",
                            "ops/s",
                            rate,
                            "'rawData':[[" + rate + "]]"))));
        }
        RunDocument report = new RunDocument(runs);
        Chart chart = new History(
                        RunSequence.of(runs, false),
                        runs.stream()
                                .flatMap(run -> MeasuredCase.allOf(run).stream())
                                .toList())
                .charts()
                .get(0);

        assertThat(Format.TEXT.render(report))
                .containsSubsequence(
                        "Shifts: lasting",
                        "+50.0%",
                        "abcdef4 to abcdef5",
                        "bisect 'B\\.c$' --good abcdef4 --bad abcdef5 -p 'size=a b'",
                        "Score");
        assertThat(Format.JSON.render(report)).contains("\"commitAfter\" : \"abcdef5\"");
        assertThat(chart.marks()).containsExactly(new Chart.Mark(4.5, "time +50.0%"));
        assertThat(chart.series().get(0).points())
                .contains(new Chart.Point(3, 300, null, null, "commit abcdef3", true));
    }

    private Results run(String year, String cpu) throws IOException {
        Path copy = Files.createDirectory(folder.resolve(year));
        Files.copy(STORED.resolve("jmh.json"), copy.resolve("jmh.json"));
        Files.writeString(
                copy.resolve("run.json"),
                Files.readString(STORED.resolve("run.json"))
                        .replace("\"2026-", "\"" + year + "-")
                        .replace("AMD EPYC", cpu));
        return Results.read(copy);
    }

    private List<MeasuredCase> cases(String... entries) throws IOException {
        return MeasuredCase.allOf(Results.read(JmhFiles.write(folder.resolve("jmh.json"), entries)));
    }

    @Test
    void theFlameGraphsRedGoesToTheMethodThatGrewMostAndNotToWhatWasNotSampled() {
        assertThat(FlameGraph.of(
                                "",
                                List.of(
                                        new Explanation.Frame(0, "all", 1, 2),
                                        new Explanation.Frame(1, Explanation.UNSAMPLED, 0.1, 1),
                                        new Explanation.Frame(1, "a.B.guilty", 0.25, 0.375)))
                        .boxes())
                .map(FlameGraph.Box::heat)
                .containsExactly(100, 0, 100);
    }
}
