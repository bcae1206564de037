package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures, interruptions and run folders, with real forks of a benchmark that misbehaves on request. */
@Tag("slow")
class RunLifecycleTest {
    @TempDir
    Path folder;

    private ChildJvm jvm;
    private RunFolder latest;

    @BeforeEach
    void setUp() {
        jvm = new ChildJvm(folder);
        latest = new RunFolder(folder.resolve("results/latest"));
    }

    @Test
    void aCaseThatGoesWrongIsRecordedAndTheRestGoOn() throws Exception {
        profile(2, "60s");
        ChildJvm.Exit exit = jvm.tensormark(run("throw,crash,exit,lack,waver,work"));

        assertThat(exit.status()).isEqualTo(1);
        assertThat(latest.readRecord().cases())
                .extracting(one -> one.status() + ": " + one.reason())
                .satisfiesExactly(
                        one -> assertThat(one).startsWith("failed").contains("IllegalStateException: boom"),
                        one -> assertThat(one).startsWith("failed").contains("crashed in native code"),
                        one -> assertThat(one).startsWith("failed").contains("before its last iteration"),
                        one -> assertThat(one).isEqualTo("unavailable: No such device."),
                        one -> assertThat(one).startsWith("failed").contains("did not measure the same thing"),
                        one -> assertThat(one).startsWith("ok"));
        JsonNode jmh = new ObjectMapper().readTree(latest.jmhJson().toFile());
        assertThat(jmh).hasSize(1);
        assertThat(jmh.at("/0/forks").asInt()).isEqualTo(2);
        assertThat(jmh.at("/0/primaryMetric/rawDataHistogram")).hasSize(2);
        assertThat(jmh.at("/0/jvmArgs").toString()).doesNotContain("ErrorFile");
        assertThat(exit.out() + exit.err()).doesNotContain("chatter", "\tat ");
        assertThat(latest.log()).content().contains("chatter", "# Fork").doesNotContain("lock is ignored");
        assertThat(jvm.temporaryFolder()).isDirectoryNotContaining("glob:**/tensormark*");
    }

    @Test
    void aKilledForkGetsAnotherTryAndThenResumeGoesOnFromTheFinishedOnes() throws Exception {
        Files.writeString(folder.resolve("scripted.json"), """
   {"settings": {"forks": 2, "warmupIterations": 0, "iterations": 1, "time": "20ms", "jvmArgs": ["-Dmy.token=made-up"]},
    "benchmarks": [{"include": "ScriptedBenchmark"}]}""");

        assertThat(jvm.tensormark(run("stumble")).err())
                .containsOnlyOnce("Trying once more")
                .contains("1 of 1 cases failed");
        assertThat(latest.runJson()).content().contains("-Dmy.token=***");
        assertNoFileHolds("made-up");
        String profile = Files.readString(folder.resolve("scripted.json"));
        Files.writeString(folder.resolve("scripted.json"), profile.replace("made-up", "another"));
        assertThat(jvm.tensormark("run", "--tables", "--resume").err()).contains("other JVM options or secrets");
        Files.writeString(folder.resolve("scripted.json"), profile);
        ChildJvm.Exit resumed = jvm.tensormark("run", "--tables", "--resume");

        assertThat(resumed.status()).as(resumed.err()).isZero();
        assertThat(resumed.err()).contains("fork 2 of 2").doesNotContain("fork 1 of 2");
        assertNoFileHolds("made-up");
        assertNothingLeftBehind();
    }

    @Test
    void aTemporaryFolderThatCannotHoldAnEngineIsAFailure() throws Exception {
        ChildJvm.Exit exit = jvm.withOptions("-Djava.io.tmpdir=" + folder.resolve("absent"))
                .tensormark("run", "--tables", "infer$", "--dry-run");

        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.err()).contains("temporary folder", "absent").doesNotContain("\tat ");
    }

    @Test
    void aHungForkIsKilled() throws Exception {
        profile(1, "2s");
        assertThat(jvm.tensormark(run("hang")).status()).isEqualTo(1);
        assertThat(latest.readRecord().cases().get(0).reason()).contains("was killed", "timeout");
    }

    @DisabledOnOs(OS.WINDOWS)
    @ParameterizedTest
    @ValueSource(strings = {"terminate", "kill the launcher", "kill the runner"})
    void aStoppedRunLeavesNoForkAndGoesOnFromWhereItWas(String how) throws Exception {
        profile(2, "120s");
        Process launcher = new ChildJvm(folder).withoutLibraryPath().start(Main.class, run("work,wait"));
        ChildJvm.await("the second fork", () -> Files.exists(folder.resolve("waiting")));
        List<ProcessHandle> family = launcher.descendants().toList();
        ProcessHandle fork = family.stream()
                .filter(process -> process.children().findAny().isEmpty())
                .findAny()
                .orElseThrow();
        switch (how) {
            case "terminate" -> launcher.destroy();
            case "kill the launcher" -> launcher.destroyForcibly();
            default -> fork.parent().orElseThrow().destroyForcibly();
        }
        assertThat(jvm.finish(launcher).status()).isGreaterThan(128);
        ChildJvm.await("every process to end", () -> family.stream().noneMatch(ChildJvm::isRunning));

        assertThat(latest.readRecord().cases())
                .extracting(one -> one.status() + " " + one.forksDone())
                .containsExactly("pending 1", "pending 0");
        assertThat(InProcess.tensormark("report", latest.path().toString()).out())
                .contains("unfinished", "1 of 2 forks");
        if (how.equals("terminate")) {
            assertThat(jvm.tensormark(ArrayUtils.add(run("work"), "--resume")).err())
                    .contains("other cases or settings");
            assertThat(new ChildJvm(folder)
                            .withOptions("-Xss2m")
                            .tensormark("run", "--tables", "--resume")
                            .err())
                    .contains("JVM options");
        }

        Files.createFile(folder.resolve("go"));
        ChildJvm.Exit resumed = jvm.tensormark("run", "--tables", "--resume");
        assertThat(resumed.status()).as(resumed.err()).isZero();
        assertThat(resumed.err()).contains("3 forks").doesNotContain("act=work, fork 1");
        assertThat(Results.read(latest.path()).measurements())
                .hasSize(2)
                .allMatch(one -> one.primary().forkMeans().size() == 2);
        assertNothingLeftBehind();
    }

    @Test
    void earlierResultsAreNeitherOverwrittenNorPassedOffAsNew() throws Exception {
        profile(1, "60s");
        assertThat(jvm.tensormark(run("work")).status()).isZero();
        String first = Files.readString(latest.jmhJson());

        ChildJvm.Exit named = jvm.tensormark(ArrayUtils.addAll(run("work"), "--out", "results/latest"));
        assertThat(named.status()).isEqualTo(2);
        assertThat(named.err()).contains("already holds results");
        assertThat(jvm.tensormark("run", "--tables", "--resume").err()).contains("Nothing was measured now");
        assertThat(latest.jmhJson()).hasContent(first);

        assertThat(jvm.tensormark(run("throw")).out()).doesNotContain("act=work", "Samples");
        assertThat(Results.read(latest.path()).measurements()).isEmpty();
        try (Stream<Path> runs = Files.list(folder.resolve("results"))) {
            assertThat(runs.filter(run -> !run.endsWith("latest")))
                    .singleElement()
                    .satisfies(run -> assertThat(run.resolve("jmh.json")).hasContent(first));
        }
    }

    @Test
    void aSecondRunDoesNotStartBesideAnother() throws Exception {
        profile(1, "60s");
        Path lock = Files.createDirectories(jvm.temporaryFolder()).resolve("jmh.lock");
        try (FileChannel held = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            held.lock();
            assertThat(jvm.tensormark(run("work")).err()).contains("Another JMH run");
        }
        assertThat(latest.path()).doesNotExist();
    }

    @Test
    void aRunKeepsItsProfilesBudgetsAndFailsOnABrokenOne() throws Exception {
        Files.writeString(folder.resolve("scripted.json"), """
                {"settings": {"forks": 1, "warmupIterations": 0, "iterations": 1, "time": "200ms"},
                 "benchmarks": [{"include": "ScriptedBenchmark"}],
                 "gate": [{"include": "nap", "budgets": {"mean": "10us", "bytesPerCall": "100MiB"}}]}""");
        ChildJvm.Exit exit = jvm.tensormark(run("work"));
        assertThat(exit.status()).isEqualTo(1);
        assertThat(exit.err()).contains("over its budget of 10 us").doesNotContain("bytesPerCall");
        String run = latest.path().toString();
        assertThat(InProcess.tensormark("compare", run, run).out()).contains("over its budget of 10 us");
    }

    @Test
    void aSecretParameterIsInNoFileNotEvenACrashReport() throws Exception {
        profile(1, "60s");

        ChildJvm.Exit exit =
                jvm.withOptions("-Dapi.token=made-up").tensormark(run("https://ci:made-up-2@example.org,crash"));

        assertThat(exit.out() + exit.err()).contains("https://***@").doesNotContain("made-up");
        assertThat(latest.path()).isDirectoryContaining("glob:**/crash-*.log");
        assertNoFileHolds("made-up");
    }

    @Test
    void aBudgetWhoseCaseCannotRunIsUndecided() throws Exception {
        Files.writeString(folder.resolve("scripted.json"), """
                {"settings": {"forks": 1}, "benchmarks": [{"include": "ScriptedBenchmark"}], "gate": [{"include": "nap", "budgets": {"mean": "1s"}}]}""");

        assertThat(jvm.tensormark(run("lack")).status()).isEqualTo(3);
        assertThat(jvm.tensormark("run", "--tables", "--resume", "--allow-undecided")
                        .status())
                .isZero();
    }

    private void assertNoFileHolds(String secret) throws IOException {
        for (File file : FileUtils.listFiles(latest.path().toFile(), null, true)) {
            assertThat(Files.readString(file.toPath(), ISO_8859_1))
                    .as("%s", file)
                    .doesNotContain(secret);
        }
    }

    private void assertNothingLeftBehind() throws IOException {
        assertThat(latest.savedForks()).doesNotExist();
        try (Stream<Path> files = Files.list(jvm.temporaryFolder())) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .noneMatch(name -> name.startsWith("tensormark"));
        }
    }

    private static String[] run(String acts) {
        return new String[] {"run", "--tables", "--profile", "scripted.json", "-p", "act=" + acts};
    }

    private void profile(int forks, String timeout) throws IOException {
        Files.writeString(folder.resolve("scripted.json"), """
                {"settings": {"forks": %d, "warmupIterations": 0, "iterations": 1, "time": "20ms", "timeout": "%s"},
                 "benchmarks": [{"include": "ScriptedBenchmark"}]}""".formatted(forks, timeout));
    }
}
