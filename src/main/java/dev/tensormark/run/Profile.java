package dev.tensormark.run;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import dev.tensormark.workload.Values;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What to run, for how long, and what the gate lets pass. */
record Profile(String name, List<Entry> entries, List<GateRule> gate) {
    /** The parameters that the user set. A built-in profile cannot know their model, so its values only suggest. */
    static Set<String> chosen(@Nullable String profile, Entry entry, Set<String> overridden) {
        Set<String> names = new HashSet<>(overridden);
        if (profile != null && !ProfileReader.BUILT_IN.contains(Values.fold(profile))) {
            names.addAll(entry.params().keySet());
        }
        return names;
    }

    /**
     * The benchmarks that match a pattern, run with every combination of the values given.
     *
     * @param settings the profile's and then the entry's own, each overriding what came before
     */
    record Entry(Pattern include, Map<String, List<String>> params, List<Settings> settings) {
        List<String> jvmArgs() {
            return settings.stream()
                    .map(Settings::jvmArgs)
                    .filter(Objects::nonNull)
                    .reduce(List.of(), (earlier, later) -> later);
        }
    }

    /** The settings that a profile gives. Null leaves a setting as it was. */
    record Settings(
            @Nullable Integer forks,
            @Nullable Integer warmupIterations,
            @Nullable Duration warmupTime,
            @Nullable Integer iterations,
            @Nullable Duration time,
            @Nullable Duration timeout,
            @Nullable List<String> profilers,
            @Nullable List<String> jvmArgs) {

        ForkSettings over(ForkSettings base, boolean singleShot) {
            return new ForkSettings(
                    requireNonNullElse(forks, base.forks()),
                    requireNonNullElse(warmupIterations, base.warmupIterations()),
                    warmupTime == null || singleShot ? base.warmupMillis() : warmupTime.toMillis(),
                    requireNonNullElse(iterations, base.iterations()),
                    time == null || singleShot ? base.iterationMillis() : time.toMillis(),
                    timeout == null ? base.timeoutMillis() : timeout.toMillis(),
                    requireNonNullElse(profilers, base.profilers()),
                    requireNonNullElse(jvmArgs, base.jvmArgs()));
        }
    }
}
