package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.serve.Response;
import dev.tensormark.workload.inference.RequestCase;
import dev.tensormark.workload.inference.RequestPreflight;
import dev.tensormark.workload.inference.RequestServer;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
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

/** A service's shared model. The guard of a text model's capacity answer runs it. */
@CheckedBy(RequestPreflight.class)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 2, time = 5)
@Fork(3)
public class SharedModelBenchmark {

    /** One request with no other in flight, from its text to its answer. */
    @Benchmark
    public Response request(Service service) {
        return service.server.serveOne();
    }

    @State(Scope.Benchmark)
    public static class Service extends ModelParams {
        @Param("1")
        String streams;

        /** How long to send requests at random times, before any timing, to count those that miss the budget. */
        @Param("0")
        String pacedMillis;

        @Param("10")
        String rate;

        @Param("100")
        String budgetMillis;

        RequestServer server;

        @Setup
        public void loadCheckAndPace(BenchmarkParams run) {
            RequestCase load = RequestCase.parse(OneCaller.params(run));
            server = RequestServer.start(OneCaller.params(run));
            FixtureFacts.publish(server.facts());
            if (!load.paced().isZero()) {
                // The profile's "misses" budget judges this. Waiting for requests is no work that JMH could time.
                FixtureFacts.publish(Map.of("maxMissRate", server.missRate(load)));
            }
        }

        @TearDown
        public void close() {
            server.close();
        }
    }
}
