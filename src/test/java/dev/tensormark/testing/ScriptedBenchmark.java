package dev.tensormark.testing;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.measure.FixtureFacts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A benchmark that goes wrong on request. It is in no jar. */
@State(Scope.Benchmark)
public class ScriptedBenchmark {
    @Param("work")
    String act;

    @Setup
    public void setUp() throws Exception {
        System.out.println("chatter from a fork");
        FixtureFacts.publish(
                Map.of("act", act.equals("waver") ? ProcessHandle.current().pid() : act));
        switch (act) {
            case "throw" -> throw new IllegalStateException("boom");
            case "lack" -> throw new UnavailableException("No such device.");
            case "crash" -> Native.toString(new Pointer(8).getByteArray(0, 8));
            case "exit" -> Runtime.getRuntime().halt(0);
            case "stumble" -> {
                // Its second to fourth JVMs are killed, and so is one that gets a secret in its masked form.
                Path starts =
                        Files.writeString(Path.of("starts"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                if (List.of(2L, 3L, 4L).contains(Files.size(starts))
                        || System.getProperty("my.token", "").contains("*")) {
                    Runtime.getRuntime().halt(137);
                }
            }
            case "hang" -> Thread.sleep(Long.MAX_VALUE);
            case "wait" -> {
                Files.writeString(Path.of("waiting"), "");
                ChildJvm.await("the go-ahead", () -> Files.exists(Path.of("go")));
            }
            default -> {}
        }
    }

    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    public void nap() throws InterruptedException {
        Thread.sleep(act.equals("dawdle") ? 10 : 1);
    }
}
