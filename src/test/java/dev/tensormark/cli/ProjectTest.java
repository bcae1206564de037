package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Program;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.ForeignJar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Finding and building the benchmarks of small projects. Scripts stand in for the wrappers, so nothing is downloaded. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class ProjectTest {
    private static final String BENCHMARK =
            "package p; public class %s { @org.openjdk.jmh.annotations.Benchmark public int %s() { return %d; } }";

    @TempDir
    Path folder;

    private Path project;

    @BeforeEach
    void startARepository() throws Exception {
        project = Files.createDirectory(folder.resolve("a project"));
        write(".gitignore", "events\nstdout\nstderr\ntmp/\n");
        sh("git init -q");
    }

    /** The wrapper does what Maven would with test-scoped JMH, on a JDK that runs no annotation processor. */
    @Test
    void theMavenModuleThatHasTheBenchmarkIsBuiltOnceForEachCommit() throws Exception {
        String libraries = Stream.of(SystemUtils.JAVA_CLASS_PATH.split(":"))
                .filter(entry -> entry.matches(".*(jmh-|jopt-simple|commons-math3)[^/]*\\.jar"))
                .collect(joining(":"));
        write("mvnw", """
            #!/bin/sh
            echo "$*" >> '%s'
            git log -1 >/dev/null && mkdir -p target/test-classes && printf '%s' > target/tensormark.classpath &&
              "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -proc:none -cp '%<s' -d target/test-classes src/test/java/*.java
            """.formatted(folder.resolve("calls"), libraries));
        for (String pom : List.of("pom.xml", "core/pom.xml", "other/pom.xml")) {
            write(
                    pom,
                    "<project><artifactId>" + pom.length()
                            + "</artifactId><modules><module>core</module></modules></project>");
        }
        write("core/src/test/java/Same.java", BENCHMARK.formatted("Same", "idle", 1));
        write("core/src/test/java/Core.java", BENCHMARK.formatted("Core", "work", 1));
        write("other/src/main/java/Other.java", BENCHMARK.formatted("Other", "work", 1));
        sh("chmod +x mvnw");
        commit();
        write("core/src/test/java/Core.java", BENCHMARK.formatted("Core", "work", 2));

        assertThat(ab("--module absent --base-ref HEAD").err()).contains("core, other");
        ChildJvm.Exit listed = ab("--module core --base-ref HEAD --only-changed --dry-run");
        ChildJvm.Exit measured = ab("Core|Same --base-ref HEAD --only-changed --max-time 100ms --warmup 0s");

        assertThat(listed.out()).as(listed.err()).contains("1 case to measure", "1 not affected", "p.Core.");
        assertThat(measured.out())
                .as(measured.err())
                .contains("1 inconclusive, 1 not affected")
                .containsPattern("Same.idle +1");
        assertThat(Files.readAllLines(folder.resolve("calls")))
                .hasSize(3)
                .allMatch(call -> call.contains("-pl . -am") && call.contains("package"));
    }

    @Test
    void bothBuildsSeeTheirSubmodules() throws Exception {
        Path library = Files.createDirectory(folder.resolve("library"));
        ForeignJar.write(library.resolve("thin.jar"), "work", "first|second");
        sh(
                "cd ../library && git init -q && git add -A && git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm a");
        sh("git -c protocol.file.allow=always submodule -q add ../library vendor");
        commit();
        write("new file", "");

        ChildJvm.Exit exit = ab("--base-ref HEAD --exclude second --dry-run --build true --jar vendor/*.jar");

        assertThat(exit.out()).as(exit.err()).contains("1 case to measure", "ForeignBenchmark.first");
        assertThat(sh("git worktree list; git -C vendor worktree list")).hasLineCount(2);
    }

    @Test
    void aSideCanBeAClassPath() throws Exception {
        ForeignJar.write(Files.createDirectory(project.resolve("lib")).resolve("a.jar"), "work", "first");

        assertThat(ab("--base-cp lib/* --new-cp lib/a.jar --only-changed").out())
                .startsWith("Nothing to measure: 1 not affected.");
        assertThat(ab("--base-cp lib --new-cp lib").err()).contains("lacks JMH or its list");
    }

    /** The benchmark sleeps, and eight times as long in the last commit. One commit has no jar. */
    @Test
    void bisectStepsOverABrokenCommitAndExplainsTheSlowOne() throws Exception {

        for (String act : List.of("work", "broken", "work", "slow")) {
            Files.deleteIfExists(project.resolve("made.jar"));
            if (!act.equals("broken")) {
                ForeignJar.write(project.resolve("made.jar"), act, "first");
            }
            write("count", sh("git rev-list --all"));
            commit();
        }
        String before = sh("git rev-parse HEAD; git status --short; git worktree list");

        ChildJvm.Exit exit = tensormark(
                "bisect first --good HEAD~3 --build true --jar made.jar --warmup 0s --explain --format json");

        JsonNode answer = new ObjectMapper().readTree(exit.out());
        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(answer.get("commit").asText())
                .isEqualTo(sh("git rev-parse HEAD").strip());
        assertThat(answer.get("low").asDouble()).isGreaterThan(1);
        assertThat(answer.get("steps").findValuesAsText("outcome"))
                .containsExactly("regressed", "skipped", "good", "regressed");
        assertThat(answer.at("/causes/0/name").asText()).endsWith("ForeignBenchmark.second (waiting)");
        assertThat(sh("git rev-parse HEAD; git status --short; git worktree list"))
                .isEqualTo(before);
        assertThat(tensormark("bisect first --good HEAD --bad HEAD~").err()).contains("is no ancestor of");
    }

    private ChildJvm.Exit ab(String arguments) throws Exception {
        return tensormark("ab " + arguments);
    }

    private ChildJvm.Exit tensormark(String arguments) throws Exception {
        return new ChildJvm(project)
                .withEnvironment(
                        Map.of("TENSORMARK_CACHE_DIR", folder.resolve("cache").toString()))
                .tensormark(arguments.split(" "));
    }

    private void write(String name, String text) throws IOException {
        AtomicFiles.write(project.resolve(name), text);
    }

    private void commit() throws Exception {
        sh("git add -A && git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm a");
    }

    private String sh(String script) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        assertThat(new Program(List.of("sh", "-c", script), project, Duration.ofMinutes(1), Map.of())
                        .succeeds(printed, printed))
                .as("%s", printed)
                .isTrue();
        return printed.toString(UTF_8);
    }
}
