package dev.tensormark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.SystemUtils;

/** A small git repository with a library and a benchmark. The library sleeps, so its cost is the same on any machine. */
public final class Repository {
    public static final String JMH = Stream.of(SystemUtils.JAVA_CLASS_PATH.split(":"))
            .filter(entry -> entry.matches(".*(jmh-|jopt-simple|commons-math3)[^/]*\\.jar"))
            .collect(joining(":"));
    public static final String NAPS = "@Benchmark public void run() throws Exception { Clock.nap(20); }";
    /** In place of a build tool, which takes seconds to start. */
    public static final List<String> JAVAC = List.of(
            "--build",
            "mkdir -p out && \"$JAVA_HOME/bin/javac\" -J-XX:TieredStopAtLevel=1 -processorpath '%s' -cp '%<s' -d out src/main/java/*/*.java && echo '%<s' > out/libraries"
                    .formatted(JMH),
            "--cp",
            "out:@out/libraries");

    public final Path top;
    private final Path home;
    private final Map<String, String> environment = new HashMap<>();

    public Repository(Path folder) throws Exception {
        home = folder;
        top = Files.createDirectory(folder.resolve("a project")).toRealPath();
        environment.put("TENSORMARK_CACHE_DIR", folder.resolve("cache").toString());
        sh(
                "git init -q && git config user.name t && git config user.email t@example.org && git config commit.gpgsign false");
        write(".gitignore", "out/\ntarget/\nbuild/\n.gradle/\n");
    }

    /** Skips the test without the program, unless the build demands it. */
    public static void need(String program) {
        boolean found =
                Stream.of(System.getenv("PATH").split(":")).anyMatch(bin -> Files.isExecutable(Path.of(bin, program)));
        assumeTrue(found || Boolean.getBoolean("tensormark.test.requireTools"), program + " is not installed");
    }

    public Repository write(String name, String text) throws IOException {
        AtomicFiles.write(top.resolve(name), text);
        return this;
    }

    public Repository library(int factor) throws IOException {
        return library("src/main/java", factor);
    }

    public Repository library(String sources, int factor) throws IOException {
        return write(
                sources + "/nap/Clock.java",
                "package nap; public class Clock { public static void nap(long ms) throws Exception { Thread.sleep(%d * ms); } }"
                        .formatted(factor));
    }

    public Repository benchmark(String body) throws IOException {
        return benchmark("src/main/java", "Naps", body);
    }

    public Repository benchmark(String sources, String name, String body) throws IOException {
        return write(sources + "/nap/" + name + ".java", """
                package nap;
                import java.nio.file.*;
                import org.openjdk.jmh.annotations.*;
                @State(Scope.Benchmark) @BenchmarkMode(Mode.SingleShotTime) @Warmup(iterations = 1) @Measurement(iterations = 3)
                @OutputTimeUnit(java.util.concurrent.TimeUnit.MILLISECONDS) @Fork(jvmArgs = "-XX:TieredStopAtLevel=1")
                public class %s { %s }
                """.formatted(name, body));
    }

    public Repository commit() throws Exception {
        sh("git add -A && git commit -q --allow-empty -m change");
        return this;
    }

    public Repository with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Judges the last commit, built with javac. */
    public Judged ab(String... more) throws Exception {
        return abIn(".", Stream.concat(JAVAC.stream(), Stream.of(more)).toArray(String[]::new));
    }

    public Judged abIn(String folder, String... more) throws Exception {
        return new Judged(tensormark(
                folder,
                ArrayUtils.insert(0, more, "ab", "--base-ref", "HEAD~1", "--threshold", "40%", "--format", "json")));
    }

    public ChildJvm.Exit tensormark(String folder, String... arguments) throws Exception {
        return new ChildJvm(home)
                .in(top.resolve(folder))
                .withEnvironment(environment)
                .tensormark(arguments);
    }

    public String sh(String script) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        assertThat(new Program(List.of("sh", "-c", script), top, Duration.ofMinutes(10), environment)
                        .succeeds(printed, printed))
                .as("%s", printed)
                .isTrue();
        return printed.toString(UTF_8);
    }

    public record Judged(ChildJvm.Exit exit) {
        /** Checks the exit status and each case's verdict. */
        public Judged gives(int status, String... verdicts) throws IOException {
            assertThat(exit.out()).as(exit.err()).isNotEmpty();
            assertThat(cases().findValuesAsText("verdict")).as(exit.out()).containsExactly(verdicts);
            assertThat(exit.status()).isEqualTo(status);
            return this;
        }

        public Judged by(double ratio) throws IOException {
            assertThat(cases().get(0).get("ratio").asDouble()).isBetween(0.7 * ratio, 1.3 * ratio);
            return this;
        }

        public Judged saying(String... words) throws IOException {
            assertThat(cases().findValues("notes").toString()).contains(words);
            return this;
        }

        public JsonNode cases() throws IOException {
            return new ObjectMapper().readTree(exit.out()).get("cases");
        }
    }
}
