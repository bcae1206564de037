package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.UsageFacts;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.measure.OwnProfile;
import dev.tensormark.serve.machine.ProcessUsage;
import dev.tensormark.workload.inference.Inference;
import dev.tensormark.workload.inference.InferencePreflight;
import dev.tensormark.workload.inference.OperatorProfile;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;

/** How long a mask model takes for one batch, in which each row is one camera's audio. */
@CheckedBy(InferencePreflight.class)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(3)
public class MaskInferenceBenchmark {

    /** One call on a loaded, warmed-up model. Sample mode keeps single calls, which percentiles need. */
    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @Warmup(iterations = 2, time = 1)
    @Measurement(iterations = 2, time = 5)
    public long infer(Warm model) {
        return model.inference.call();
    }

    /** Reading the model file, compiling it and the first call. The engine's libraries are already in memory. */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 0)
    @Measurement(iterations = 5)
    public long coldStart(Cold model) {
        model.inference.load();
        return model.inference.call();
    }

    /** Keeps the checked model loaded. */
    @State(Scope.Benchmark)
    public static class Warm {
        private static final int WARM_UP_CALLS = 10;

        Inference inference;
        long calls;
        Duration cpu = Duration.ZERO;

        @Setup
        public void warmUp(InferenceFixture fixture) {
            inference = fixture.inference;
            for (int i = 0; i < WARM_UP_CALLS; i++) {
                inference.call();
            }
        }

        /** Only within timed iterations, which leaves out most of the compiler's work and any wait for a turn. */
        @Setup(Level.Iteration)
        public void startCounting(IterationParams iteration) {
            count(iteration, -1);
        }

        @TearDown(Level.Iteration)
        public void stopCounting(IterationParams iteration) {
            count(iteration, 1);
        }

        @TearDown
        public void publishCpuTime() {
            if (!cpu.isZero()) {
                FixtureFacts.publish(Facts.toMap(new UsageFacts(null, cpu.toNanos() / 1e9 / calls)));
            }
        }

        @TearDown
        public void offerOperators(BenchmarkParams run) {
            OwnProfile.offer(() -> {
                OperatorProfile profile =
                        OperatorProfile.of(List.of(OneCaller.params(run))).get(0);
                return profile.nodes().stream()
                        .map(node -> new OwnProfile.Part(
                                node.operator(), node.node(), node.seconds() / profile.callSeconds()))
                        .toList();
            });
        }

        private void count(IterationParams iteration, int sign) {
            if (iteration.getType() == org.openjdk.jmh.runner.IterationType.MEASUREMENT) {
                calls += sign * inference.calls();
                cpu = cpu.plus(ProcessUsage.cpuTime().orElse(Duration.ZERO).multipliedBy(sign));
            }
        }
    }

    /** Starts each shot with no model loaded. */
    @State(Scope.Benchmark)
    public static class Cold {
        Inference inference;

        @Setup
        public void unloadCheckedModel(InferenceFixture fixture) {
            inference = fixture.inference;
            inference.unload();
        }

        @PerInvocation("Closing must stay out of the timing in every mode, and a shot takes many milliseconds.")
        @TearDown(Level.Invocation)
        public void unload() {
            inference.unload();
        }
    }
}
