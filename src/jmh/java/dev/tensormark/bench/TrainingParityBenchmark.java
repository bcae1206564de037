package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.measure.SharedFork;
import dev.tensormark.workload.training.TrainingPreflight;
import dev.tensormark.workload.training.TrainingWorkload;
import java.util.ArrayList;
import java.util.List;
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

/**
 * What a trainer costs over a hand-written loop that does the same arithmetic. A shot is one run, with its number as the
 * seed. The warm-up is the script's first run, which it drops.
 *
 * <p>Two JVMs differ by more than a trainer costs. Where the loops are compared they therefore share one fork, and a shot is
 * one run of each, taking turns.
 */
@CheckedBy(TrainingPreflight.class)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 5)
@Fork(3)
public class TrainingParityBenchmark {
    @Benchmark
    public float train(Fixture run) {
        if (run.rivals.isEmpty()) {
            return run.workload.train(run.seed++);
        }
        run.shots.add(run.workload.trainInTurn(run.rivals, run.seed++));
        return run.shots.size();
    }

    @State(Scope.Benchmark)
    public static class Fixture {
        @Param("rnn")
        String task;

        @Param("vanilla")
        String loop;

        @Param("2")
        String epochs;

        @Param("auto")
        String batch;

        @Param("generated")
        String mnistDir;

        @Param("auto")
        String threads;

        TrainingWorkload workload;
        long seed;
        List<String> rivals = SharedFork.values();
        List<long[]> shots = new ArrayList<>();

        @Setup
        public void loadAndCheckParity(BenchmarkParams run) {
            workload = TrainingWorkload.prepare(OneCaller.params(run));
            FixtureFacts.publish(workload.facts());
        }

        @TearDown
        public void close() {
            if (!rivals.isEmpty()) {
                SharedFork.publish(shots);
            }
            workload.close();
        }
    }
}
