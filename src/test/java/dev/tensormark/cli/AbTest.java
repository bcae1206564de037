package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.ForeignJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lockstep comparisons with real forks. The slow side takes eight times as long, so no assertion rests on fine timing. */
@Tag("slow")
class AbTest {
    @TempDir
    Path folder;

    private ChildJvm jvm;

    @BeforeEach
    void setUp() throws IOException {
        jvm = new ChildJvm(folder);
        ForeignJar.write(folder.resolve("base.jar"), "work", "first|second");
    }

    @AfterEach
    void nothingIsLeftBehind() throws Exception {
        ChildJvm.await("the temporary files to go", () -> {
            try (Stream<Path> files = Files.list(jvm.temporaryFolder())) {
                return files.allMatch(file -> file.endsWith("jmh.lock"));
            }
        });
    }

    @Test
    void aForeignSuiteGetsEachVerdict() throws Exception {
        ForeignJar.write(folder.resolve("base.jar"), "work", "second|faster|same");
        ForeignJar.write(folder.resolve("new.jar"), "slow", "second|faster|same");
        assertThat(ab("--threshold 100% --warmup 50ms --max-time 30m --out verdicts")
                        .status())
                .isEqualTo(1);
        assertThat(InProcess.tensormark("ab", "--vary", "a=1,2", "--out", folder + "/verdicts")
                        .err())
                .contains("already holds results");

        JsonNode cases = cases(InProcess.tensormark("report", folder + "/verdicts", "--format", "json"));
        assertThat(cases)
                .extracting(one ->
                        one.get("mode").asText() + " " + one.get("verdict").asText())
                .containsExactlyInAnyOrder("ss regressed", "thrpt improved", "avgt unchanged");
        assertThat(cases)
                .filteredOn(one -> !one.get("verdict").asText().equals("unchanged"))
                .allSatisfy(one -> assertThat(Math.pow(
                                one.get("ratio").asDouble(),
                                one.get("mode").asText().equals("ss") ? 1 : -1))
                        .isBetween(2.5, 20.0));
        assertThat(InProcess.tensormark("replay", folder + "/verdicts").out())
                .contains(".second: regressed +", ".faster: improved -", "Pairs of forks");
        List<String> events = Files.readAllLines(folder.resolve("events"));
        assertThat(Collections.frequency(events, "tear-down"))
                .isEqualTo(Collections.frequency(events, "set-up"))
                .isGreaterThanOrEqualTo(16);
    }

    @Test
    void aSideThatGoesWrongFailsItsCaseAndTheNextCaseRuns() throws Exception {
        ForeignJar.write(folder.resolve("new.jar"), "work", "first|second");
        ChildJvm.Exit exit = ab("--max-time 100ms --warmup 100ms --format json --new-jvm-args=-Dact=throw");
        assertThat(exit.status()).isEqualTo(1);
        assertThat(cases(exit).get(0).toString())
                .contains("\"missing\"", "The new side", "IllegalStateException: boom");
        assertThat(cases(exit).get(1).get("ratio").asDouble()).isPositive();
    }

    @DisabledOnOs(OS.WINDOWS)
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stoppingItLeavesNoProcess(boolean kill) throws Exception {
        ForeignJar.write(folder.resolve("base.jar"), "work", "first|faster");
        ForeignJar.write(folder.resolve("new.jar"), "hang", "first");
        Process launcher =
                jvm.withoutLibraryPath().start(Main.class, "ab --base base.jar --new new.jar --out kept".split(" "));
        Path events = folder.resolve("events");
        ChildJvm.await(
                "the hang",
                () -> Files.exists(events) && Files.readString(events).contains("hanging"));
        List<ProcessHandle> family = launcher.descendants().toList();
        if (kill) {
            family.stream()
                    .filter(process -> process.children().count() == 2)
                    .findAny()
                    .orElse(launcher.toHandle())
                    .destroyForcibly();
        } else {
            launcher.destroy();
        }
        ChildJvm.Exit exit = jvm.finish(launcher);
        assertThat(exit.status()).isGreaterThan(128);
        assertThat(exit.out()).isEmpty();
        assertThat(InProcess.tensormark("report", folder + "/kept").out())
                .contains("1 missing, 1 inconclusive", "ended before this case");
        ChildJvm.await("every process to end", () -> family.stream().noneMatch(ChildJvm::isRunning));
    }

    @DisabledOnOs(OS.WINDOWS)
    @Test
    void aRefIsComparedWithTheWorkingTreeAndTheRepositoryIsLeftAsItWas() throws Exception {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":")).anyMatch(bin -> Files.exists(Path.of(bin, "git"))),
                "git is not installed");
        jvm.withEnvironment(
                Map.of("TENSORMARK_CACHE_DIR", folder.resolve("cache").toString()));
        git("init -q");
        Files.writeString(folder.resolve(".gitignore"), "*\n!base.jar\n");
        git("add base.jar");
        git("-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm base");
        ForeignJar.write(folder.resolve("base.jar"), "work", "second");

        ChildJvm.Exit exit = jvm.tensormark(
                "ab",
                "--base-ref",
                "HEAD",
                "--build",
                "cp base.jar built.jar",
                "--jar",
                "built.jar",
                "--max-time",
                "100ms");
        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.out())
                .contains("Base: HEAD (", "New: the working tree")
                .containsPattern("missing +ForeignBenchmark.first");
        assertThat(jvm.tensormark("ab", "--base-ref", "HEAD", "--build", "echo oops; false")
                        .err())
                .contains("oops", "build of HEAD");
        assertThat(jvm.tensormark("ab", "--base-ref", "nothing").err()).contains("no branch, tag or commit");
        assertThat(git("worktree list")).hasLineCount(1);
        assertThat(folder.resolve("built.jar")).doesNotExist();
    }

    @Test
    void aFolderThatCannotBeWrittenDoesNotLoseTheTable() throws Exception {
        ForeignJar.write(folder.resolve("new.jar"), "work", "second");
        Files.createDirectories(folder.resolve("kept/verdicts.md"));
        ChildJvm.Exit exit = ab("--max-time 100ms --warmup 0s --out kept");
        assertThat(exit.out()).contains("1 missing, 1 inconclusive");
        assertThat(exit.err()).contains("Error: Cannot write to");
        assertThat(exit.status()).isEqualTo(2);
    }

    @Test
    void varyingOurOwnParametersChecksThemFirst() throws Exception {
        assertThat(jvm.tensormark("ab", "--vary", "engine=onnxruntime,tensorrt").err())
                .contains("Unknown engine")
                .hasLineCount(1);
        assertThat(jvm.tensormark("ab", "--vary", "bacth=1,2").err()).contains("Did you mean 'batch'?");
        ChildJvm.Exit exit =
                jvm.tensormark("ab", "--vary", "extra=0,900", "--max-time", "100ms", "--format", "json", "--strict");
        assertThat(exit.status()).isEqualTo(3);
        assertThat(cases(exit))
                .singleElement()
                .satisfies(one -> assertThat(one.get("params")).hasToString("{\"stall\":\"0\"}"));
        assertThat(exit.out()).contains("extra=0 in this jar", "extra=900 in this jar");
    }

    private ChildJvm.Exit ab(String arguments) throws Exception {
        return jvm.tensormark(("ab --base base.jar --new new.jar " + arguments).split(" "));
    }

    private static JsonNode cases(ChildJvm.Exit exit) throws IOException {
        assertThat(exit.out()).as(exit.err()).isNotEmpty();
        return new ObjectMapper().readTree(exit.out()).get("cases");
    }

    private String git(String arguments) throws Exception {
        Process git = new ProcessBuilder(("git " + arguments).split(" "))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(printed).isZero();
        return printed;
    }
}
