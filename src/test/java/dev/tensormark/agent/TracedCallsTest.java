package dev.tensormark.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TracedCallsTest {
    @Test
    void takingAReadingAddsNoBytesToACall() {
        // The JVM allocates for itself in some spans, but the cost of a reading would be in all.
        List<double[]> spans = new ArrayList<>();
        while (spans.size() < 10) {
            TracedCalls calls = TracedCalls.begin(false);
            while (!TracedCalls.areEnough()) {
                Thread.onSpinWait();
            }
            TracedCalls.end();
            spans.addAll(calls.spans);
        }

        assertThat(spans).extracting(span -> span[1]).contains(0.0);
    }
}
