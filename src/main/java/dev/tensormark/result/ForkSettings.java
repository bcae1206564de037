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
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> steadying) {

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
                steadying);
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
                options);
    }

    public List<String> allJvmArgs() {
        return Stream.concat(steadying.stream(), jvmArgs.stream()).toList();
    }

    /** The time that one fork spends in timed iterations. Single shots have none. */
    public Duration iterationTime() {
        return Duration.ofMillis(warmupIterations * warmupMillis + iterations * iterationMillis);
    }
}
