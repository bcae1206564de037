package dev.tensormark.project;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a build says about running its benchmarks, as Gradle's {@code jmh} block does.
 *
 * @param jmhOptions as on JMH's command line
 * @param includes patterns for the benchmarks, which apply unless the user names others
 */
public record Settings(List<String> jmhOptions, List<String> includes, Map<String, String> environment) {
    static final Settings NONE = new Settings(List.of(), List.of(), Map.of());

    public List<String> arguments() {
        return Stream.concat(includes.stream(), jmhOptions.stream()).toList();
    }

    Settings withoutIncludes() {
        return new Settings(jmhOptions, List.of(), environment);
    }

    /** With each text changed. */
    Settings map(UnaryOperator<String> change) {
        Map<String, String> variables = new TreeMap<>(environment);
        variables.replaceAll((name, value) -> change.apply(value));
        return new Settings(jmhOptions.stream().map(change).toList(), includes, variables);
    }
}
