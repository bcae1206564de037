package dev.tensormark.cli.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The action's steps from start to end, on a pull request that makes a library four times as slow. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class ActionTest {
    private final StandIn github = new StandIn();

    @TempDir
    Path folder;

    private Repository project;
    private int jobs;

    ActionTest() throws IOException {}

    @BeforeEach
    void openAPullRequest() throws Exception {
        project = new Repository(folder).library(1).benchmark(Repository.NAPS);
        project.write(
                        ".tensormark.properties",
                        "threshold = 40%\nbuild=" + Repository.JAVAC.get(1) + "\ncp=" + Repository.JAVAC.get(3) + "\n")
                .commit()
                .sh("git tag base");
        project.library(4).commit();
        Map.of(
                        "GITHUB_EVENT_NAME",
                        "pull_request",
                        "GITHUB_EVENT_PATH",
                        folder.resolve("event.json").toString(),
                        "GITHUB_REPOSITORY",
                        "o/r",
                        "GITHUB_API_URL",
                        github.url(),
                        "GITHUB_STEP_SUMMARY",
                        folder.resolve("summary.md").toString(),
                        "INPUT_TOKEN",
                        "token")
                .forEach(project::with);
        event("o/r", "$(touch hacked)");
    }

    @AfterEach
    void stop() {
        github.close();
    }

    private void event(String from, String label) throws Exception {
        Files.writeString(folder.resolve("event.json"), """
                {"pull_request": {"number": 7, "labels": [{"name": "%s"}], "base": {"sha": "%s"}, "head": {"sha": "0", "repo": {"full_name": "%s"}}}}
                """.formatted(
                        label, project.sh("git rev-parse base").strip(), from));
    }

    private int job() throws Exception {
        String out = folder.resolve("out/" + jobs++).toString();
        ChildJvm.Exit measured = project.tensormark(".", "action", "measure", out);
        assertThat(measured.status()).as(measured.err()).isZero();
        return project.tensormark(".", "action", "report", out).status();
    }

    @Test
    void thePrintedTrailerTurnsTheOneCommentGreenUntilItIsSlowerStill() throws Exception {
        assertThat(job()).isEqualTo(1);
        assertThat(github.body(0))
                .startsWith("# Benchmark gate. Failed: 1 regressed.\n")
                .startsWith(Files.readString(folder.resolve("summary.md")).strip());

        Files.writeString(
                folder.resolve("message"),
                "Meant\n\n"
                        + github.body(0)
                                .lines()
                                .filter(line -> line.contains("Benchmark-Accept"))
                                .findFirst()
                                .orElseThrow()
                                .strip()
                        + "\nBenchmark-Accept: nothing");
        project.sh("git commit -q --allow-empty -F ../message");
        assertThat(job()).isZero();
        assertThat(github.body(0)).contains("1 accepted", "matches no case: 'nothing'");

        project.library(12).sh("echo max-time=5m >>.tensormark.properties");
        project.commit();
        assertThat(job()).isEqualTo(1);
        assertThat(github.comments).hasSize(1);
        assertThat(github.body(0)).contains("Only up to", "This change edits .tensormark.properties");
        assertThat(project.top.resolve("hacked")).doesNotExist();
    }

    @Test
    void aLabelAcceptsAndAForkGetsNoComment() throws Exception {
        event("someone/r", "benchmark-accept: Naps");

        assertThat(job()).isZero();

        assertThat(folder.resolve("summary.md")).content().contains("1 accepted");
        assertThat(github.requests).isEmpty();
        assertThat(project.with("GITHUB_EVENT_NAME", "pull_request_target")
                        .tensormark(".", "action", "measure", "out")
                        .err())
                .contains("Use pull_request.");
    }

    @Test
    void shardsAreReportedAsOneAndAMissingOneFails() throws Exception {
        project.with("INPUT_SHARD", "2/2");
        assertThat(job()).isZero();
        project.with("INPUT_SHARD", "");
        assertThat(project.tensormark(".", "action", "report", "../out").status())
                .isEqualTo(2);

        project.with("INPUT_SHARD", "1/2");
        assertThat(job()).isEqualTo(1);
        project.with("INPUT_SHARD", "");
        assertThat(project.tensormark(".", "action", "report", "../out").status())
                .isEqualTo(1);
        assertThat(github.comments).hasSize(1);
        assertThat(github.body(0)).contains("1 regressed");
    }
}
