package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class HistoryTest {
    @TempDir
    Path folder;

    private static void write(Path file, String benchmark, double ms) throws IOException {
        Files.createDirectories(file.getParent());
        JmhFiles.write(file, JmhFiles.entry(benchmark, "avgt", "", "ms/op", ms, "'rawData':[[" + ms + "]]"));
    }

    private String report(String... more) {
        ChildJvm.Exit exit = InProcess.tensormark(ArrayUtils.insert(0, more, "report", folder.toString()));
        assertThat(exit.status()).as(exit.err()).isZero();
        return exit.out();
    }

    @Test
    void filesNamedByCommitFollowGitWithAFailedRunAmongThem() throws Exception {
        Repository project = new Repository(folder);
        List<String> commits = new ArrayList<>();
        for (int run = 0; run < 9; run++) {
            commits.add(project.commit().sh("git rev-parse HEAD").substring(0, 8));
            write(project.top.resolve("target/" + commits.get(run) + ".json"), "a.B$C.d", run < 5 ? 10 : 20);
        }
        project.write("target/" + commits.get(2) + ".json", "[\n]\n");

        assertThat(InProcess.tensormark("report", project.top.resolve("target").toString())
                        .out()
                        .lines()
                        .filter(line -> line.contains("bisect '")))
                .singleElement()
                .asString()
                .contains("+100.0%", "bisect 'B\\$C\\.d$' --good " + commits.get(4) + " --bad " + commits.get(5));
    }

    @Test
    void namesThatTellNoOrderGiveNoShiftAndNoLatestRun() throws IOException {
        for (String name : List.of("after", "also", "before", "earlier", "first", "zero")) {
            write(folder.resolve(name + ".json"), "a.B.c", name.compareTo("c") < 0 ? 10 : 20);
        }

        assertThat(report()).startsWith("The order of these runs is unknown").doesNotContain("Shifts: lasting");
        assertThat(report("--format", "html")).doesNotContain("for the latest run");
        assertThat(report("--in-order")).contains("Shifts: lasting");
    }

    @Test
    void aBuildsModulesAreOneRunAndOnlyAnEmptyBuildIsAGap() throws IOException {
        for (int build = 7; build <= 13; build++) {
            Files.createDirectories(folder.resolve("build-" + build));
            if (build != 9) {
                write(folder.resolve("build-" + build + "/core/jmh.json"), "a.Core.c", build == 13 ? 30 : 10);
            }
            if (build != 9 && build < 12) {
                write(folder.resolve("build-" + build + "/lz4/jmh.json"), "a.Lz4.c", 5);
            }
        }

        assertThat(report())
                .containsSubsequence(
                        "Lz4.c is absent from the newest run",
                        "build-11",
                        "Core.c stands out in the newest run",
                        "+200.0%",
                        "No shift was found in 7 runs.");
        assertThat(StringUtils.countMatches(report("--format", "html"), "afterAGap&quot;"))
                .isEqualTo(2);
    }

    /** What a failed run leaves, in each form that a history can have. A tilde stands for a line's end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            json | `[~]`
            json | ``
            csv  | `"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit"~`
            csv  | ``
            txt  | `Benchmark  Mode  Cnt  Score   Error  Units~`
            txt  | ``
            log  | `# JMH version: 1.37~<failure>~~Benchmark  Mode  Cnt  Score   Error  Units~~Benchmark result is saved to a.json~`
            log  | `# JMH version: 1.37~# Fork: 1 of 5~`
            log  | `[ERROR] COMPILATION ERROR~`
            """)
    void aFailedRunIsAGapAndTheOthersKeepTheirPlaces(String form, String left) throws IOException {
        List<String> files = new ArrayList<>();
        for (int run = 1; run <= 11; run++) {
            Path file = folder.resolve("run" + run + "." + form);
            files.add(file.toString());
            int ms = run < 6 ? 10 : 20;
            switch (run == 4 ? "failed" : form) {
                case "failed" -> Files.writeString(file, left.replace('~', '\n'));
                case "json" -> write(file, "a.B.c", ms);
                case "csv" ->
                    Files.writeString(
                            file,
                            "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit\na.B.c,avgt,1,5," + ms
                                    + ",0.1,ms/op\n");
                default ->
                    Files.writeString(
                            file,
                            "Benchmark  Mode  Cnt  Score   Error  Units\nB.c        avgt    5  " + ms
                                    + ".000          ms/op\n");
            }
        }
        List<List<String>> ways =
                new ArrayList<>(List.of(List.of(folder.toString()), List.of(folder.toString(), "--in-order")));
        if (!left.contains("ERROR")) {
            ways.add(Stream.concat(files.stream(), Stream.of("--in-order")).toList());
        }

        for (List<String> way : ways) {
            JsonNode chart = firstChart(way);
            assertThat(chart.at("/x/ticks"))
                    .as("%s", way)
                    .extracting(JsonNode::asText)
                    .containsExactlyElementsOf(
                            files.stream().map(FilenameUtils::getName).toList());
            assertThat(chart.at("/series/0/points"))
                    .extracting(point ->
                            point.get("x").asInt() + ":" + point.get("y").asInt())
                    .containsExactly("0:10", "1:10", "2:10", "4:10", "5:20", "6:20", "7:20", "8:20", "9:20", "10:20");
        }
        assertThat(report()).containsPattern("\\+100\\.0% .*run6\\." + form).contains("No result in " + files.get(3));
    }

    @Test
    void aModuleThatFailedIsPartOfItsBuildAndNoRunOfItsOwn() throws IOException {
        write(folder.resolve("core/results.json"), "a.Core.c", 10);
        AtomicFiles.write(folder.resolve("zip/results.json"), "[]");

        assertThat(report()).contains("No result in").doesNotContain("order of these runs");
    }

    @Test
    void withInOrderAFailedRunKeepsItsPlaceThoughNoNameTellsIt() throws IOException {
        write(folder.resolve("monday.json"), "a.B.c", 10);
        Files.writeString(folder.resolve("tuesday.json"), "[]");
        write(folder.resolve("wednesday.json"), "a.B.c", 30);

        JsonNode chart = firstChart(List.of(folder.toString(), "--in-order"));

        assertThat(chart.at("/series/0/points"))
                .extracting(
                        point -> chart.at("/x/ticks/" + point.get("x").asInt()).asText())
                .containsExactly("monday.json", "wednesday.json");
    }

    @Test
    void aCommitThatGitDoesNotKnowIsSetAsideAndTheSourcesAreListedInOrder() throws Exception {
        Repository project = new Repository(folder);
        List<String> files = new ArrayList<>();
        for (int run = 0; run < 8; run++) {
            files.add(project.commit().sh("git rev-parse HEAD").substring(0, 10) + ".json");
            write(project.top.resolve("target/" + files.get(run)), "a.B.c", run < 4 ? 10 : 20);
        }
        write(project.top.resolve("target/5eba5ed000.json"), "a.B.c", 99);

        String report = InProcess.tensormark(
                        "report", project.top.resolve("target").toString())
                .out();

        assertThat(report)
                .contains("5eba5ed000.json is left out of the history")
                .containsPattern("\\+100\\.0% .*" + files.get(4));
        assertThat(StringUtils.substringAfter(report, "Source")).containsSubsequence(files);
    }

    private static JsonNode firstChart(List<String> arguments) throws IOException {
        ChildJvm.Exit exit = InProcess.tensormark(
                ArrayUtils.insert(0, arguments.toArray(String[]::new), "report", "--format", "html"));
        assertThat(exit.status()).as(exit.err()).isZero();
        return new ObjectMapper()
                .readTree(StringEscapeUtils.unescapeHtml4(
                        StringUtils.substringBetween(exit.out(), "data-chart=\"", "\"")));
    }
}
