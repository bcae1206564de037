package dev.tensormark.bench;

import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.UsageFacts;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.serve.machine.ProcessUsage;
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
    long peakOfLoading;

    @Setup
    public void loadAndCheck(BenchmarkParams run) {
        inference = Inference.prepare(OneCaller.params(run));
        // The session that gave the reference answer is closed, and should not count.
        peakIsKnown = countMemoryFromNow();
        inference.load();
        peakOfLoading = ProcessUsage.peakResidentBytes().orElse(0);
        FixtureFacts.publish(inference.check());
        if (inference.leftMemoryBehind()) {
            countMemoryFromNow();
        }
    }

    private boolean countMemoryFromNow() {
        if (inference.leftMemoryBehind()) {
            ProcessUsage.giveBackUnusedMemory();
        }
        return ProcessUsage.resetPeak();
    }

    @TearDown
    public void close() {
        if (peakIsKnown) {
            ProcessUsage.peakResidentBytes()
                    .ifPresent(bytes -> FixtureFacts.publish(Facts.toMap(
                            new UsageFacts(Math.max(bytes, peakOfLoading) - inference.bytesOfFurtherSamples(), null))));
        }
        inference.close();
    }
}
