package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.workload.inference.CameraPreflight;
import dev.tensormark.workload.inference.CameraServer;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** How long it takes to serve a number of cameras whose windows arrive together. The capacity command searches with it. */
@CheckedBy(CameraPreflight.class)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 5)
@Fork(3)
public class CameraCapacityBenchmark {
    @Benchmark
    public int serve(Cameras box) {
        return box.server.serve();
    }

    @State(Scope.Benchmark)
    public static class Cameras extends ModelParams {
        @Param("14")
        String cameras;

        @Param("1")
        String streams;

        @Param("0")
        String periodMillis;

        CameraServer server;

        @Setup
        public void loadAndCheck(BenchmarkParams run) {
            server = CameraServer.start(OneCaller.params(run));
            FixtureFacts.publish(server.facts());
        }

        @PerInvocation("The wait for the next windows is no part of serving them.")
        @Setup(Level.Invocation)
        public void awaitWindows() {
            server.awaitWindows();
        }

        @TearDown
        public void close() {
            server.close();
        }
    }
}
