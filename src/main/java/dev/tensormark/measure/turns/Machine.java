package dev.tensormark.measure.turns;

import dev.tensormark.measure.LoadMeter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The processors, the clock and the load meter, which tests replace. */
public record Machine(int processors, LongSupplier clock, LoadMeter meter) {
    public static Machine real() {
        return new Machine(Runtime.getRuntime().availableProcessors(), System::nanoTime, new LoadMeter());
    }

    public Duration since(long start) {
        return Duration.ofNanos(clock.getAsLong() - start);
    }
}
