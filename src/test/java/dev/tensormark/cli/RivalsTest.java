package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cases that take turns under {@code run}, with real forks. */
@Tag("slow")
class RivalsTest {
    @TempDir
    Path folder;

    @Test
    void rivalsGiveJmhsOwnResultsAndRatiosWhateverBecomesOfTheOthers() throws Exception {
        Files.writeString(folder.resolve("p.json"), """
            {"settings": {"forks": 2, "warmupIterations": 1, "warmupTime": "10ms", "iterations": 2, "time": "200ms", "jvmArgs": ["-Dkept=1"]},
             "benchmarks": [{"include": "ScriptedBenchmark", "params": {"act": ["lack", "work", "dawdle"]}, "compare": "act"}]}""");
        ChildJvm jvm = new ChildJvm(folder);

        ChildJvm.Exit exit = jvm.tensormark("run", "--tables", "--profile", "p.json", "--out", "run");
        assertThat(exit.status()).as(exit.err()).isEqualTo(3);
        assertThat(exit.out()).contains("Ratio", "No such device.");
        JsonNode dawdle = new ObjectMapper()
                .readTree(folder.resolve("run/jmh.json").toFile())
                .get(1);
        assertThat(List.of("forks", "measurementIterations", "measurementTime", "warmupTime", "mode"))
                .map(key -> dawdle.get(key).asText())
                .containsExactly("2", "2", "200 ms", "10 ms", "sample");
        assertThat(dawdle.get("jvmArgs").toString())
                .contains("-XX:+UseSerialGC", "-Dkept=1")
                .doesNotContain("lockstep", "ErrorFile");
        assertThat(dawdle.at("/primaryMetric/rawDataHistogram")).hasSize(2).allMatch(fork -> fork.size() == 2);
        JsonNode report = report();
        // Two forks of 400 ms hold 80 calls of 10 ms, and each turn finishes the call that it is in. The lead-ins are
        // not among them.
        assertThat(report.at("/cases/1/samples").asInt()).isBetween(8, 90);
        assertThat(report.at("/cases/1/p50").asDouble()).isGreaterThan(9.9);
        assertThat(report.get("comparisons")).singleElement().satisfies(one -> {
            assertThat(one.at("/params/act").asText() + "/"
                            + one.at("/against/act").asText() + " " + one.get("rounds"))
                    .isEqualTo("dawdle/work 2");
            // Naps of 10 ms and of 1 ms, both of which a busy machine stretches.
            double ofScores = report.at("/cases/1/score").asDouble()
                    / report.at("/cases/0/score").asDouble();
            assertThat(one.get("ratio").asDouble()).isBetween(2.0, 20.0).isCloseTo(ofScores, withinPercentage(15));
        });
        assertThat(folder.resolve("run/jmh.log")).content().contains("chatter");
        assertThat(jvm.temporaryFolder()).isDirectoryNotContaining("glob:**/tensormark*");
    }

    @Test
    void trainingLoopsShareAForkAndTheScriptsTableHoldsTheirPairedRuns() throws Exception {
        Files.writeString(folder.resolve("p.json"), """
            {"settings": {"forks": 1, "warmupIterations": 1, "iterations": 3},
             "benchmarks": [{"include": "TrainingParity", "params": {"loop": ["vanilla", "trainer"], "batch": 7, "epochs": 1}}]}""");

        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark("run", "--tables", "--profile", "p.json", "--compare", "loop", "--out", "run");

        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out()).containsPattern("trainer .* [+-][0-9.]+% \\(");
        assertThat(folder.resolve("run/jmh.log")).content().containsOnlyOnce("# Fork");
        assertThat(report().at("/comparisons/0/rounds").asInt()).isEqualTo(3);
        assertThat(Files.readAllLines(folder.resolve("run/dump-times_rnn.csv")))
                .hasSize(4)
                .startsWith("run,vanilla,trainer");
    }

    private JsonNode report() throws IOException {
        return new ObjectMapper()
                .readTree(InProcess.tensormark("report", folder.resolve("run").toString(), "--format", "json")
                        .out());
    }
}
