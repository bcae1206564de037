package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.CpuClock;
import dev.tensormark.result.Load;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoadMeterTest {
    private CpuClock.Reading machine = new CpuClock.Reading(0, 0, 0, 0);
    private Map<Long, Double> own = Map.of(1L, 0.0);
    private long seconds;
    private final LoadMeter meter = new LoadMeter(() -> machine, () -> own, () -> seconds * 1_000_000_000);

    @Test
    void whatOurOwnProcessesDidNotTakeWentToOthers() {
        sample(0, 0, 0, Map.of(1L, 0.0, 2L, 0.0));
        sample(10, 15, 2, Map.of(1L, 1.0, 2L, 9.0));

        assertThat(meter.take()).isEqualTo(new Load(0.25, 0.1, 10, 0));
        assertThat(meter.take()).isNull();
    }

    @Test
    void aForkThatEndedOrWasNeverSeenIsNotTakenForSomeoneElse() {
        meter.expectAFork();
        sample(0, 0, 0, Map.of(1L, 0.0));
        sample(10, 20, 0, Map.of(1L, 0.0));
        sample(20, 40, 0, Map.of(1L, 0.0, 2L, 0.0));
        sample(30, 60, 0, Map.of(1L, 0.0, 3L, 0.0));

        assertThat(meter.take()).isNull();
    }

    private void sample(long at, double busy, double stolen, Map<Long, Double> processes) {
        seconds = at;
        machine = new CpuClock.Reading(2.0 * at, busy, stolen, 0);
        own = processes;
        meter.sample();
    }
}
