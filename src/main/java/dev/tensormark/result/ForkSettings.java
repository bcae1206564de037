package dev.tensormark.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * How a case is measured.
 *
 * @param timeoutMillis how much longer than its iterations a fork may take before it counts as hung
 * @param steadying the JVM options that were added to the user's, so that the forks run alike
 * @param samples how many single calls its forks should time in all, for which later ones get longer iterations; or 0
 */
public record ForkSettings(
        int forks,
        int warmupIterations,
        long warmupMillis,
        int iterations,
        long iterationMillis,
        long timeoutMillis,
        List<String> profilers,
        List<String> jvmArgs,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> steadying,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int samples) {

    private static final double LONGEST_SAMPLING_MILLIS = 60_000;
    private static final double ROOM_FOR_DRIFT = 1.1;

    public ForkSettings {
        profilers = List.copyOf(profilers);
        jvmArgs = List.copyOf(jvmArgs);
        steadying = steadying == null ? List.of() : List.copyOf(steadying);
    }

    public ForkSettings withProfiler(String name) {
        boolean present = profilers.stream()
                .anyMatch(profiler -> StringUtils.substringBefore(profiler, ':').equals(name));
        List<String> all = present
                ? profilers
                : Stream.concat(profilers.stream(), Stream.of(name)).toList();
        return new ForkSettings(
                forks,
                warmupIterations,
                warmupMillis,
                iterations,
                iterationMillis,
                timeoutMillis,
                all,
                jvmArgs,
                steadying,
                samples);
    }

    public ForkSettings steadiedWith(List<String> options) {
        return new ForkSettings(
                forks,
                warmupIterations,
                warmupMillis,
                iterations,
                iterationMillis,
                timeoutMillis,
                profilers,
                jvmArgs,
                options,
                samples);
    }

    /** Timed for so long over all its forks, however many samples that gives. */
    public ForkSettings lasting(Duration time) {
        return new ForkSettings(
                forks,
                warmupIterations,
                warmupMillis,
                iterations,
                Math.max(1, time.toMillis() / forks / iterations),
                timeoutMillis,
                profilers,
                jvmArgs,
                steadying,
                0);
    }

    public ForkSettings withIterationMillis(long millis) {
        return new ForkSettings(
                forks,
                warmupIterations,
                warmupMillis,
                iterations,
                millis,
                timeoutMillis,
                profilers,
                jvmArgs,
                steadying,
                samples);
    }

    /** The iteration with which the forks after the first have enough samples by themselves, where that is within the cap. */
    public long iterationMillisFor(double callMillis) {
        double all = Math.min(LONGEST_SAMPLING_MILLIS, ROOM_FOR_DRIFT * samples * callMillis);
        return Math.max(iterationMillis, (long) (all / Math.max(1, forks - 1) / iterations));
    }

    public List<String> allJvmArgs() {
        return Stream.concat(steadying.stream(), jvmArgs.stream()).toList();
    }

    /** The time that one fork spends in timed iterations. Single shots have none. */
    public Duration iterationTime() {
        return Duration.ofMillis(warmupIterations * warmupMillis + iterations * iterationMillis);
    }
}
