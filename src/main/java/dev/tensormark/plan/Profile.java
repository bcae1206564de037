package dev.tensormark.plan;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to run, for how long, and what the gate lets pass.
 *
 * @param builtIn such a profile cannot know the user's model, so its values only suggest
 */
public record Profile(String name, boolean builtIn, List<Entry> entries, List<GateRule> gate) {
    public static final Profile NONE = new Profile("", true, List.of(), List.of());

    /** A profile of one entry, for a command that chooses its cases itself. */
    public static Profile of(String include, Map<String, List<String>> params) {
        return new Profile(
                "", true, List.of(new Entry(Pattern.compile(include), params, List.of(), List.of())), List.of());
    }

    /**
     * The benchmarks that match a pattern, run with every combination of the values given.
     *
     * @param settings the profile's and then the entry's own, each overriding what came before
     * @param compare the parameters in which cases may differ and still take turns
     */
    public record Entry(
            Pattern include, Map<String, List<String>> params, List<Settings> settings, List<String> compare) {
        public List<String> jvmArgs() {
            return settings.stream()
                    .map(Settings::jvmArgs)
                    .filter(Objects::nonNull)
                    .reduce(List.of(), (earlier, later) -> later);
        }
    }

    /** The settings that a profile gives. Null leaves a setting as it was. */
    public record Settings(
            @Nullable Integer forks,
            @Nullable Integer warmupIterations,
            @Nullable Duration warmupTime,
            @Nullable Integer iterations,
            @Nullable Duration time,
            @Nullable Duration timeout,
            @Nullable List<String> profilers,
            @Nullable List<String> jvmArgs,
            @Nullable Integer samples) {

        public ForkSettings over(ForkSettings base, boolean singleShot) {
            return new ForkSettings(
                    requireNonNullElse(forks, base.forks()),
                    requireNonNullElse(warmupIterations, base.warmupIterations()),
                    warmupTime == null || singleShot ? base.warmupMillis() : warmupTime.toMillis(),
                    requireNonNullElse(iterations, base.iterations()),
                    time == null || singleShot ? base.iterationMillis() : time.toMillis(),
                    timeout == null ? base.timeoutMillis() : timeout.toMillis(),
                    requireNonNullElse(profilers, base.profilers()),
                    requireNonNullElse(jvmArgs, base.jvmArgs()),
                    base.steadying(),
                    singleShot ? 0 : requireNonNullElse(samples, base.samples()));
        }
    }
}
