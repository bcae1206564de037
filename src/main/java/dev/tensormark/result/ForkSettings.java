package dev.tensormark.result;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * How a case is measured.
 *
 * @param timeoutMillis how much longer than its iterations a fork may take before it counts as hung
 */
public record ForkSettings(
        int forks,
        int warmupIterations,
        long warmupMillis,
        int iterations,
        long iterationMillis,
        long timeoutMillis,
        List<String> profilers,
        List<String> jvmArgs) {

    public ForkSettings {
        profilers = List.copyOf(profilers);
        jvmArgs = List.copyOf(jvmArgs);
    }

    public ForkSettings withProfiler(String name) {
        boolean present = profilers.stream()
                .anyMatch(profiler -> StringUtils.substringBefore(profiler, ':').equals(name));
        List<String> all = present
                ? profilers
                : Stream.concat(profilers.stream(), Stream.of(name)).toList();
        return new ForkSettings(
                forks, warmupIterations, warmupMillis, iterations, iterationMillis, timeoutMillis, all, jvmArgs);
    }

    /** The time that one fork spends in timed iterations. Single shots have none. */
    public Duration iterationTime() {
        return Duration.ofMillis(warmupIterations * warmupMillis + iterations * iterationMillis);
    }
}
