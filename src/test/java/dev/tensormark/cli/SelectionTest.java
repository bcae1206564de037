package dev.tensormark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.Verdicts;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ab} and {@code bisect} choosing their cases by the change, in a real repository. */
@Tag("slow")
class SelectionTest {
    private static final String LIBRARY = """
            package nap;
            public class Clock {
                public static void nap(int size) throws Exception {
                    if (java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("javaagent")) return;
                    Thread.sleep(20);
                }
                public static void work(int size) throws Exception { for (int i = 0; i < %s; i++) nap(size); }
                public static int idle() { return %s; }
            }
            """;

    private Repository project;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        project = new Repository(folder)
                .benchmark(
                        "@Param({"
                                + IntStream.range(0, 40)
                                        .mapToObj(i -> "\"" + i + "\"")
                                        .collect(joining(",")) + "}) int size;"
                                + " @Benchmark public void run() throws Exception { Clock.work(size); } @Benchmark public void other() {}");
        commit("1", 0);
    }

    /** The library does not sleep under the tracer, so the ratio also shows that no traced JVM was timed. */
    @Test
    void aSlowdownAtOneSizeAmongFortyIsTheFirstCase() throws Exception {
        commit("(size == 17 ? 3 : 1)", 0);

        Repository.Judged judged = project.ab("--total-time", "3m").by(3);

        assertThat(judged.exit().status()).isEqualTo(1);
        assertThat(judged.cases().get(0).at("/params/size").asText()).isEqualTo("17");
        assertThat(judged.cases().get(0).get("baseScore").asDouble()).isGreaterThan(19);
    }

    @Test
    void aPassSaysWhatItMeansAndWhatIsNotCoveredInEveryFormAndAfterAMerge(@TempDir Path out) throws Exception {
        commit("Math.min(1, size + 1)", 1);
        for (String shard : List.of("1", "2")) {
            assertThat(project.ab(
                                    "--total-time",
                                    "3m",
                                    "--shard",
                                    shard + "/2",
                                    "--out",
                                    out.resolve(shard).toString())
                            .exit()
                            .status())
                    .isZero();
        }

        Verdicts merged = Verdicts.readAll(Verdicts.filesAt(out));

        assertThat(merged.ids()).hasSize(80).doesNotHaveDuplicates();
        assertThat(merged.notMeasured()).hasSize(40).allMatch(id -> id.method().equals("other"));
        assertThat(merged.cases()).hasSizeLessThan(15);
        VerdictReport report = new VerdictReport(merged, true);
        assertThat(List.of(report.toText(), report.toMarkdown(), report.toHtml()))
                .allSatisfy(text -> assertThat(text)
                        .contains(
                                "was timed in the cases that depend on it most",
                                "Not covered",
                                "idle",
                                "40 not affected",
                                "affected but not judged"));
    }

    @Test
    void theActionChoosesByTheChangeUnlessTheSettingsSayOtherwise() throws Exception {
        commit("Math.min(1, size + 1)", 0);
        assertThat(project.ab(MeasuringOptions.FOR_A_PULL_REQUEST, "--dry-run")
                        .exit()
                        .out())
                .contains("at most 10 min", "40 not affected");

        project.write(".tensormark.properties", "only-changed = false").commit();
        project.write(".tensormark.properties", "").commit();
        assertThat(project.ab(MeasuringOptions.FOR_A_PULL_REQUEST, "--dry-run")
                        .exit()
                        .out())
                .startsWith("80 cases to measure")
                .doesNotContain("at most 10 min");
    }

    @Test
    void bisectTimesNoCommitThatRunsTheSameCodeAsAKnownOne() throws Exception {
        for (int i = 1; i <= 6; i++) {
            commit(i < 5 ? "1" : "3", i);
        }

        ChildJvm.Exit exit = project.tensormark(
                ".",
                Stream.concat(
                                Stream.of(
                                        "bisect",
                                        "run",
                                        "-p",
                                        "size=1",
                                        "--good",
                                        "HEAD~6",
                                        "--only-changed",
                                        "--threshold",
                                        "40%",
                                        "--format",
                                        "json"),
                                Repository.JAVAC.stream())
                        .toArray(String[]::new));

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(new ObjectMapper().readTree(exit.out()).get("commit").asText())
                .isEqualTo(project.sh("git rev-parse HEAD~1").strip());
        assertThat(exit.err()).contains("Skipping").doesNotContain("Trying");
    }

    private void commit(String rounds, int idle) throws Exception {
        project.write("src/main/java/nap/Clock.java", LIBRARY.formatted(rounds, idle))
                .commit();
    }
}
