package dev.tensormark.plan;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.result.CaseId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;

/** A benchmark in one mode as a jar lists it, with the default values of its parameters. */
public record Listed(String benchmark, String mode, int threads, Map<String, List<String>> defaults) {
    private static final int MAX_CASES = 10_000;

    public CaseId id(Map<String, String> params) {
        return new CaseId(benchmark, mode, threads, params);
    }

    /** Leaves out the parameters that this benchmark does not have. */
    CaseId idWithOwn(Map<String, String> params) {
        return id(Values.only(defaults.keySet(), params));
    }

    String className() {
        return id(Map.of()).className();
    }

    boolean matches(Pattern pattern) {
        return pattern.matcher(benchmark).find();
    }

    /** Every combination of the given values, with the defaults for the other parameters. */
    public List<Map<String, String>> combinations(Map<String, List<String>> given) {
        Set<String> names = new LinkedHashSet<>(given.keySet());
        names.addAll(defaults.keySet());
        names.retainAll(defaults.keySet());
        List<Map<String, String>> combinations = List.of(Map.of());
        for (String name : names) {
            List<String> values = given.getOrDefault(name, requireNonNull(defaults.get(name)));
            if (values.isEmpty()) {
                // JMH then fails the case, and says which parameter needs a value.
                continue;
            }
            checkCount((long) combinations.size() * values.size());
            combinations = combinations.stream()
                    .flatMap(partial -> values.stream().map(value -> with(partial, name, value)))
                    .toList();
        }
        return combinations;
    }

    /** Runs a check of this benchmark's values. A value reaches every class with its name, so a refusal says which it was. */
    <T> T naming(Collection<Listed> selected, Supplier<T> check) {
        try {
            return check.get();
        } catch (BadInputException e) {
            if (selected.stream().allMatch(other -> other.className().equals(className()))) {
                throw e;
            }
            throw new BadInputException(
                    ClassUtils.getShortClassName(className()) + ": " + e.getMessage()
                            + " If the value is meant for another benchmark, name that one before -p, or with run and ab aim it: -p BENCHMARK:NAME=VALUE.");
        }
    }

    static Set<String> parameterNames(Collection<Listed> benchmarks) {
        return benchmarks.stream()
                .flatMap(listed -> listed.defaults.keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static void checkCount(long cases) {
        if (cases > MAX_CASES) {
            throw new BadInputException(
                    "These values make more than " + MAX_CASES + " cases, which is the limit. Give fewer.");
        }
    }

    private static Map<String, String> with(Map<String, String> params, String name, String value) {
        Map<String, String> extended = new TreeMap<>(params);
        extended.put(name, value);
        return extended;
    }
}
