package dev.tensormark.workload.inference;

import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * What one model's paced run saw.
 *
 * @param busy the share of the periods' time that its streams would need for all their calls; over 1 if they cannot keep up
 * @param cpuShare of all the processors
 */
public record PacedResult(List<Wait> periods, double busy, double cpuShare) implements Serializable {
    /** How many seconds the camera that waited longest and the average camera waited in one period. */
    public record Wait(double last, double mean) implements Serializable {}

    /** For each period, whether it missed. A queue that keeps growing would pass any deadline in the end, so it fails them all. */
    public List<Boolean> misses(Duration period, Duration deadline) {
        boolean doomed = deadline.compareTo(period) > 0 && queueGrows(period);
        return periods.stream()
                .map(wait -> doomed || wait.last > deadline.toNanos() / 1e9)
                .toList();
    }

    /** Whether the calls need more time than there is, or the queue never emptied in the last quarter and is longer than in the first. */
    public boolean queueGrows(Duration period) {
        double seconds = period.toNanos() / 1e9;
        double[] last = periods.stream().mapToDouble(Wait::last).toArray();
        int quarter = Math.max(1, last.length / 4);
        double early = Arrays.stream(last, 0, quarter).min().orElseThrow();
        double late =
                Arrays.stream(last, last.length - quarter, last.length).min().orElseThrow();
        return busy >= 1 || (late > seconds && late - early > seconds / 2);
    }
}
