package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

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

        assertThat(report()).startsWith("The order of these runs is unknown").doesNotContain("Shifts in level");
        assertThat(report("--format", "html")).doesNotContain("for the latest run");
        assertThat(report("--in-order")).contains("Shifts in level");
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
}
