package dev.tensormark.cli.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.cli.Main;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The action from start to end, on a pull request that makes a library four times as slow. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class ActionTest {
    /** Part of the project's build, as code that looks for the job's token would be. */
    private static final String SPY =
            "{ env; find .git \"$GITHUB_WORKSPACE/.git\" \"$RUNNER_TEMP\" \"$GIT_CONFIG_GLOBAL\" -type f -exec cat {} +; } >>\"$SEEN\"; ";

    private final StandIn github = new StandIn();

    @TempDir
    Path folder;

    private Repository origin;
    private Runner runner;
    private Path machine;
    private String afterCheckout = ":";

    ActionTest() throws IOException {}

    @BeforeEach
    void openAPullRequest() throws Exception {
        origin = new Repository(folder).library(1).benchmark(Repository.NAPS);
        origin.write(
                        ".tensormark.properties",
                        "threshold = 40%\nbuild=" + SPY + Repository.JAVAC.get(1) + "\ncp=" + Repository.JAVAC.get(3)
                                + "\n")
                .commit()
                .sh("git branch -M main && git checkout -qb change");
        origin.library(4).commit();

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", Main.class.getName());
        manifest.getMainAttributes()
                .putValue(
                        "Class-Path",
                        Stream.of(SystemUtils.JAVA_CLASS_PATH.split(":"))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("gate.jar")), manifest).close();

        runner = new Runner(folder);
        runner.github.putAll(Map.of(
                "repository",
                "o/r",
                "token",
                "token",
                "api_url",
                github.url(),
                "server_url",
                github.url(),
                "event_path",
                folder.resolve("event.json").toString(),
                "run_id",
                "0"));
        runner.environment.putAll(Map.of(
                "JAVA_HOME",
                SystemUtils.JAVA_HOME,
                "SEEN",
                folder.resolve("seen").toString(),
                "JDK_JAVA_OPTIONS",
                "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder));
        pullRequest("o/r", "$(touch hacked)");
    }

    @AfterEach
    void stop() {
        github.close();
    }

    @Test
    void thePrintedTrailerTurnsTheOneCommentGreenAndHoldsInAQueueThatSquashes() throws Exception {
        Runner.Job red = job(false);
        assertThat(github.body(0))
                .startsWith("# Benchmark gate. Failed: 1 regressed.\n")
                .startsWith(red.summary().strip());
        Files.writeString(
                folder.resolve("message"),
                "Meant\n\n"
                        + github.body(0)
                                .lines()
                                .filter(line -> line.contains("Benchmark-Accept"))
                                .findFirst()
                                .orElseThrow()
                                .strip()
                        + "\nBenchmark-Accept: nothing\nBenchmark-Accept: (");
        origin.sh("git commit -q --allow-empty -F ../message");
        pullRequest("o/r");

        assertThat(job(true).restored()).as("what the red run saved").containsExactly("traces");
        assertThat(github.comments).hasSize(1);
        assertThat(github.body(0)).contains("1 accepted", "matches no case: 'nothing'");
        queue();
        assertThat(job(true).summary()).contains("1 accepted");

        origin.library(12).commit();
        pullRequest("o/r");
        assertThat(job(false).summary()).contains("Only up to");
    }

    @Test
    void aReRunGoesByTheLabelsOfNow() throws Exception {
        github.labels = List.of("benchmark-accept: Naps");
        runner.github.put("run_attempt", "2");
        assertThat(job(true).summary()).contains("1 accepted");

        pullRequest("o/r", "benchmark-accept");
        github.labels = List.of();
        runner.github.put("run_attempt", "2");
        assertThat(job(false, "token", "").log()).contains("labels cannot be read");
    }

    @Test
    void aLabelHoldsInTheQueueAndOnMainWhoseTracesServeAFork() throws Exception {
        github.labels = List.of("benchmark-accept");
        queue();
        assertThat(job(true).summary()).contains("1 accepted");
        assertThat(runner.caches).isEmpty();

        String before = commit("main");
        github.mergedAs = commit("queue");
        origin.sh("git branch -f main queue");
        event(
                "push",
                "refs/heads/main",
                "{\"before\": \"%s\", \"commits\": [{\"id\": \"%s\"}]}".formatted(before, github.mergedAs));
        assertThat(job(true).summary()).contains("1 accepted");
        assertThat(runner.caches.keySet()).singleElement().asString().contains("tensormark-traces");

        origin.sh("git reset -q --hard main");
        origin.library(16).commit();
        pullRequest("someone/r");
        Runner.Job fork = job(false);
        assertThat(fork.restored()).containsExactly("traces");
        assertThat(fork.summary()).contains("1 regressed");
        assertThat(github.requests).allMatch(request -> request.startsWith("GET"));
    }

    @Test
    void anAdvisoryRunCommentsAndPassesAndItsCodeFindsNoCredential() throws Exception {
        afterCheckout = """
                git config http.https://example.org/.extraheader 'AUTHORIZATION: basic HUSH'
                git config -f ../temp/git-credentials-1.config http.https://example.org/.extraheader 'AUTHORIZATION: basic HUSH'
                git config "includeIf.gitdir:$PWD/.git.path" "$PWD/../temp/git-credentials-1.config"
                git config -f ../global url.https://HUSH@example.org/.insteadOf git@example.org:
                git remote add mirror https://x-access-token:HUSH@example.org/o/r
                echo HUSH >../temp/a-key && git config core.sshCommand '"ssh" -i "$RUNNER_TEMP/a-key"'
                """;

        assertThat(job(true, "advisory", "true").log()).contains("::warning::");
        assertThat(github.body(0)).contains("1 regressed", "advisory");
        assertThat(Files.readString(folder.resolve("seen"), ISO_8859_1))
                .contains("example.org/o/r", "GITHUB_WORKSPACE")
                .doesNotContain("HUSH", "=token");
        assertThat(List.of("workspace/.git/config", "temp/git-credentials-1.config", "temp/a-key"))
                .allSatisfy(file -> assertThat(machine.resolve(file)).content().contains("HUSH"));
        assertThat(machine.resolve("workspace/hacked")).doesNotExist();

        assertThat(job(true, "advisory", "true", "args", "--no-such-option").summary())
                .contains("No verdict");
        assertThat(job(true, "advisory", "true", "jar", "absent.jar").log()).contains("names no file");
    }

    @Test
    void shardsAreReportedAsOneAndAMissingOneFails() throws Exception {
        job(true, "shard", "2/2");
        assertThat(job(false, "merge", "true").summary()).contains("No verdict");
        job(false, "shard", "1/2");
        job(false, "merge", "true");
        assertThat(github.comments).hasSize(1);
        assertThat(github.body(0)).contains("1 regressed");

        pullRequest("o/r", "benchmark-accept");
        job(true, "name", "single", "shard", "1/1");
        assertThat(job(true, "name", "single", "merge", "true").summary()).contains("1 accepted");
    }

    @Test
    void theProjectIsBuiltWithTheWorkflowsJdkAndTheGateRunsOnAnother() throws Exception {
        Path old = Files.createDirectories(folder.resolve("jdk 8/bin")).getParent();
        Files.writeString(old.resolve("release"), "JAVA_VERSION=\"1.8.0\"");
        runner.environment.put("JAVA_HOME", old.toString());
        System.getenv().keySet().stream()
                .filter(name -> name.startsWith("JAVA_HOME_"))
                .forEach(name -> runner.environment.put(name, ""));
        assertThat(job(false).log()).contains("needs a JDK from 17 to 25");

        runner.environment.put("JAVA_HOME_17_arm64", SystemUtils.JAVA_HOME);
        assertThat(job(false).log()).contains("jdk 8/bin/javac");
    }

    @Test
    void whatCannotBeFetchedNamesTheLineToAdd() throws Exception {
        afterCheckout = "git remote set-url origin " + github.url() + "/o/r";
        assertThat(job(false).log()).contains("fetch-depth: 0");
        assertThat(github.gitCredentials)
                .containsOnly("basic " + Base64.getEncoder().encodeToString("x-access-token:token".getBytes(UTF_8)));

        event("pull_request_target", "refs/heads/main", "{}");
        assertThat(job(false).log()).contains("Use pull_request.");
    }

    @Test
    void aSparseCheckoutIsFilledWhileThereIsAToken() throws Exception {
        origin.sh("git config uploadpack.allowFilter true");
        afterCheckout = """
         rm -rf .git src; git init -q; git remote add origin "file://$from"; git fetch -q --depth 1 --filter=blob:none origin refs/pull/7/merge
         git sparse-checkout set docs; git checkout -qf FETCH_HEAD; git rev-list --objects --missing=print HEAD | grep -q '^?'""";

        job(false, "args", "--no-such-option");

        assertThat(origin.sh(
                        "git -C '" + machine + "/workspace' rev-list --objects --missing=print --no-walk HEAD HEAD^1"))
                .doesNotContain("?");
    }

    @Test
    void bothSidesGetTheirContentFromGitLfs() throws Exception {
        Repository.need("git-lfs");
        origin.sh("git lfs install --local --skip-repo && git lfs track size.txt");
        origin.benchmark(
                "@Benchmark public void run() throws Exception { Clock.nap(Long.parseLong(Files.readString(Path.of(\"size.txt\")))); }");
        origin.write("size.txt", "5").commit().sh("git branch -f main");
        origin.write("size.txt", "20").commit();
        pullRequest("o/r");
        assertThat(job(false).summary()).contains("1 regressed");

        afterCheckout = "git config lfs.url " + github.url() + "/no-lfs";
        assertThat(job(false).log()).contains("lfs: true");
    }

    /** Makes the refs that GitHub keeps for a pull request. */
    private void pullRequest(String from, String... labels) throws Exception {
        origin.sh(
                "git update-ref refs/pull/7/head change && git update-ref refs/pull/7/merge $(git commit-tree -p main -p change -m Merge change^{tree})");
        github.labels = List.of(labels);
        runner.github.put("event.pull_request.head.repo.full_name", from);
        event("pull_request", "refs/pull/7/merge", """
                {"pull_request": {"number": 7, "labels": [%s], "base": {"sha": "%s"}, "head": {"sha": "%s", "repo": {"full_name": "%s"}}}}
                """.formatted(
                        Stream.of(labels).map("{\"name\": \"%s\"}"::formatted).collect(joining(",")),
                        commit("main"),
                        commit("change"),
                        from));
    }

    private void queue() throws Exception {
        origin.sh("git branch -f queue $(git commit-tree -p main -m 'Only its title (#7)' change^{tree})");
        event("merge_group", "refs/heads/queue", """
                {"merge_group": {"base_sha": "%s", "head_ref": "refs/heads/gh-readonly-queue/main/pr-7-%<s"}}""".formatted(commit("main")));
    }

    private void event(String name, String ref, String payload) throws IOException {
        Files.writeString(folder.resolve("event.json"), payload);
        if (!name.equals("pull_request")) {
            runner.github.remove("event.pull_request.head.repo.full_name");
        }
        runner.github.putAll(Map.of(
                "event_name", name, "ref", ref, "run_attempt", "1", "run_id", runner.github.get("run_id") + "1"));
    }

    private String commit(String ref) throws Exception {
        return origin.sh("git rev-parse " + ref).strip();
    }

    /** On a new machine, after a checkout with its defaults: one commit, and no LFS content. The inputs are names and values. */
    private Runner.Job job(boolean passes, String... inputs) throws Exception {
        machine = Files.createTempDirectory(folder, "machine").toRealPath();
        origin.sh("""
                set -e; from=$PWD; cd '%s'; mkdir temp; git init -q workspace; cd workspace; git remote add origin "file://$from"
                git fetch -q --depth 1 origin %s; GIT_LFS_SKIP_SMUDGE=1 git checkout -q FETCH_HEAD
                %s""".formatted(machine, runner.github.get("ref"), afterCheckout));
        runner.environment.put("GIT_CONFIG_GLOBAL", machine.resolve("global").toString());
        Map<String, String> given =
                new HashMap<>(Map.of("jar", folder.resolve("gate.jar").toString()));
        for (int i = 0; i < inputs.length; i += 2) {
            given.put(inputs[i], inputs[i + 1]);
        }
        Runner.Job job = runner.run(machine, given);
        assertThat(job.passed()).as(job.log()).isEqualTo(passes);
        return job;
    }
}
