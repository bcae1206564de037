package dev.tensormark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Someone else's benchmark, which uses nothing of ours. Its jar's {@code act.txt} says what it does. */
@State(Scope.Thread)
public class ForeignBenchmark {
    private String act;
    private int calls;

    @Setup
    public void setUp() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/act.txt")) {
            act = System.getProperty("act", new String(in.readAllBytes(), UTF_8));
        }
        Files.createTempFile("litter", "");
        log("set-up");
    }

    @TearDown
    public void tearDown() throws IOException {
        log("tear-down");
    }

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    public void first() throws Exception {
        if (++calls == 5) {
            switch (act) {
                case "throw" -> throw new IllegalStateException("boom");
                case "die" -> Runtime.getRuntime().halt(7);
                case "hang" -> {
                    log("hanging");
                    Thread.sleep(Long.MAX_VALUE);
                }
                default -> {}
            }
        }
        second();
    }

    /** Sleeping makes the cost the same on any machine, however busy. */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    public void second() throws InterruptedException {
        Thread.sleep(act.equals("slow") ? 16 : 2);
    }

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    public void faster() {
        LockSupport.parkNanos(act.equals("slow") ? 200_000 : 4_000_000);
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    public void same() {
        LockSupport.parkNanos(200_000);
    }

    private static void log(String event) throws IOException {
        Files.writeString(
                Path.of(System.getenv().getOrDefault("EVENTS", "events")),
                event + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
