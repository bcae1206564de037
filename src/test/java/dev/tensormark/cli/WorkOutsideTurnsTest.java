package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real forks in average-time mode, which are steadied and suspended. Each change makes the benchmark several times as slow. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class WorkOutsideTurnsTest {
    private static final String MEAN =
            "@BenchmarkMode(Mode.AverageTime) @Warmup(iterations = 1, time = 1, timeUnit = java.util.concurrent.TimeUnit.MILLISECONDS) ";

    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder).library(1);
    }

    @Test
    void threadsThatSpinSlowOnlyTheirOwnSide() throws Exception {
        String pool = """
                package nap; class Pool { static volatile long x; static void start() {
                    for (int i = 0; i < %d * Runtime.getRuntime().availableProcessors(); i++) {
                        Thread t = new Thread(() -> { while (true) x++; }); t.setDaemon(true); t.start(); } } }""";
        project.benchmark("@Setup public void start() { Pool.start(); } " + MEAN
                + "@Benchmark public void run() { org.openjdk.jmh.infra.Blackhole.consumeCPU(1000); }");
        project.write("src/main/java/nap/Pool.java", pool.formatted(0)).commit();

        project.write("src/main/java/nap/Pool.java", pool.formatted(3))
                .commit()
                .ab("--warmup", "200ms")
                .gives(1, "regressed");
    }

    @Test
    void aSmallHeapAndAChosenCollectorAreLeftAsTheyAre() throws Exception {
        project.benchmark(MEAN + "@Fork(jvmArgs = \"-mx128m\") " + Repository.NAPS.replace("20", "2"))
                .commit();

        project.library(4).commit().with("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC");

        Repository.Judged judged = project.ab("--warmup", "200ms").gives(1, "regressed");

        assertThat(judged.exit().out()).contains("-Xbatch").doesNotContain("-Xms");
    }
}
