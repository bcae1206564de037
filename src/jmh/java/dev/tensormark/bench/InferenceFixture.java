package dev.tensormark.bench;

import dev.tensormark.run.FixtureFacts;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.inference.Inference;
import java.util.Map;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * The parameters of an inference case, and its model loaded and checked. All are strings, so that a wrong value gets
 * our message and not a parser's.
 */
@State(Scope.Benchmark)
public class InferenceFixture {
    @Param("onnxruntime")
    String engine;

    @Param("cpu")
    String device;

    @Param("14")
    String batch;

    @Param("63x257")
    String shape;

    @Param("auto")
    String threads;

    @Param("f32")
    String precision;

    @Param("static")
    String shapes;

    @Param("metricgan")
    String model;

    Inference inference;

    @Setup
    public void loadAndCheck(BenchmarkParams run) {
        if (run.getThreads() != 1) {
            throw new BadInputException(
                    "A loaded model serves one caller, so -t must be 1. Set the engine's threads with -p threads=N.");
        }
        if (run.getOpsPerInvocation() != 1) {
            // JMH's result file would not say that its times are divided.
            throw new BadInputException("-opi must be 1. The report command gives the time for each camera.");
        }
        inference = Inference.prepare(Map.of(
                "engine", engine,
                "device", device,
                "batch", batch,
                "shape", shape,
                "threads", threads,
                "precision", precision,
                "shapes", shapes,
                "model", model));
        inference.load();
        FixtureFacts.publish(inference.check());
    }

    @TearDown
    public void close() {
        inference.close();
    }
}
