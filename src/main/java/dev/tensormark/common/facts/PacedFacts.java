package dev.tensormark.common.facts;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one model's paced run saw.
 *
 * @param waits those of each period, as one text, since a fact is text or a number
 * @param busy the share of the periods' time that its streams would need for all their calls; over 1 if they cannot keep up
 * @param cpuShare of all the processors
 */
public record PacedFacts(
        String waits, @Nullable Double busy, @Nullable Double cpuShare) {
    /** Only a fork with this system property publishes them. */
    public static final String PROPERTY = "tensormark.publishWaits";

    /** How many seconds the camera that waited longest and the average camera waited in one period. */
    public record Wait(double last, double mean) {}

    public static PacedFacts of(Stream<Wait> periods) {
        return new PacedFacts(periods.map(wait -> wait.last + "/" + wait.mean).collect(joining(" ")), null, null);
    }

    public PacedFacts withUse(double busyShare, double ofTheProcessors) {
        return new PacedFacts(waits, busyShare, ofTheProcessors);
    }

    /** A fact's name for one of several models. */
    public static String suffix(int model) {
        return "@" + (model + 1);
    }

    public Stream<Wait> periods() {
        return Stream.of(StringUtils.split(waits))
                .map(wait -> new Wait(
                        Double.parseDouble(StringUtils.substringBefore(wait, '/')),
                        Double.parseDouble(StringUtils.substringAfter(wait, '/'))));
    }

    /** For each period, whether it missed. A queue that keeps growing would pass any deadline in the end, so it fails them all. */
    public List<Boolean> misses(Duration period, Duration deadline) {
        boolean doomed = deadline.compareTo(period) > 0 && queueGrows(period);
        return periods()
                .map(wait -> doomed || wait.last > deadline.toNanos() / 1e9)
                .toList();
    }

    /** Whether the calls need more time than there is, or the queue never emptied in the last quarter and is longer than in the first. */
    public boolean queueGrows(Duration period) {
        double seconds = period.toNanos() / 1e9;
        double[] last = periods().mapToDouble(Wait::last).toArray();
        int quarter = Math.max(1, last.length / 4);
        double early = Arrays.stream(last, 0, quarter).min().orElseThrow();
        double late =
                Arrays.stream(last, last.length - quarter, last.length).min().orElseThrow();
        return (busy != null && busy >= 1) || (late > seconds && late - early > seconds / 2);
    }
}
