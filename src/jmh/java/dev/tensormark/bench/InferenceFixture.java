package dev.tensormark.bench;

import dev.tensormark.device.ProcessUsage;
import dev.tensormark.fork.FixtureFacts;
import dev.tensormark.workload.facts.Facts;
import dev.tensormark.workload.facts.UsageFacts;
import dev.tensormark.workload.inference.Inference;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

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
            ProcessUsage.peakResidentBytes()
                    .ifPresent(bytes -> FixtureFacts.publish(Facts.toMap(new UsageFacts(bytes, null))));
        }
        inference.close();
    }
}
