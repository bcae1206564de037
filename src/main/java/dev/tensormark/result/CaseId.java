package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** What tells one case from another. {@code threads} counts JMH's calling threads, not an engine's. */
public record CaseId(String benchmark, String mode, int threads, Map<String, String> params) {
    public CaseId {
        requireNonNull(benchmark, "benchmark");
        requireNonNull(mode, "mode");
        params.values().forEach(value -> requireNonNull(value, "parameter value"));
        params = Collections.unmodifiableMap(new TreeMap<>(params));
    }

    /** The class's qualified name. */
    public String className() {
        return StringUtils.substringBeforeLast(benchmark, ".");
    }

    public String method() {
        return benchmark.substring(benchmark.lastIndexOf('.') + 1);
    }

    /** Class and method without the package. */
    public String shortName() {
        return benchmark.substring(className().lastIndexOf('.') + 1);
    }

    /** The parameters whose values are not the same in all of the given cases of this class, as {@code a=1 b=2}. */
    public String distinguishingParams(Collection<CaseId> among) {
        return params.entrySet().stream()
                .filter(param -> among.stream()
                        .anyMatch(other -> other.className().equals(className())
                                && !param.getValue().equals(other.params.get(param.getKey()))))
                .map(Object::toString)
                .collect(joining(" "));
    }

    /** The short name, with what it takes to tell this case from the given ones. */
    public String label(Collection<CaseId> among) {
        return (shortName() + " " + distinguishingParams(among)).strip();
    }
}
