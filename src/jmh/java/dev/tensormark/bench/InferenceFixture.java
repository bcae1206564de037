package dev.tensormark.bench;

import dev.tensormark.run.FixtureFacts;
import dev.tensormark.workload.inference.Inference;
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
        inference = Inference.prepare(OneCaller.params(run));
        inference.load();
        FixtureFacts.publish(inference.check());
    }

    @TearDown
    public void close() {
        inference.close();
    }
}
