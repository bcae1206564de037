package dev.tensormark.bench;

import org.openjdk.jmh.annotations.Scope;
/** An inference case's model, loaded and checked. */
@State(Scope.Benchmark)
public class InferenceFixture extends ModelParams {
    Inference inference;
    boolean peakIsKnown;

    @Setup
    public void loadAndCheck(BenchmarkParams run) {
        inference = Inference.prepare(OneCaller.params(run));
        // The session that gave the reference answer is closed, and should not count.
        peakIsKnown = ProcessUsage.resetPeak();
        inference.load();
        FixtureFacts.publish(inference.check());
    }

    @TearDown
    public void close() {
        if (peakIsKnown) {
            ProcessUsage.peakResidentBytes().ifPresent(bytes -> FixtureFacts.publish(Map.of("maxResidentBytes", bytes)));
        }
        inference.close();
    }
}
