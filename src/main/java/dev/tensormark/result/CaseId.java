package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tensormark.common.Secrets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** What tells one case from another. {@code threads} counts JMH's calling threads, not an engine's. */
public record CaseId(
        String benchmark,
        String mode,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int threads,
        Map<String, String> params) {
    /** A text table does not say. */
    public static final int UNKNOWN_THREADS = 0;

    public CaseId {
        requireNonNull(benchmark, "benchmark");
        requireNonNull(mode, "mode");
        params.values().forEach(value -> requireNonNull(value, "parameter value"));
        params = params.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(params));
    }

    /** The class's qualified name. */
    public String className() {
        return StringUtils.substringBeforeLast(benchmark, ".");
    }

    public String method() {
        return benchmark.substring(benchmark.lastIndexOf('.') + 1);
    }

    /** Without the parameters that are left to the benchmark, so that a case stays the same when a release adds one. */
    public CaseId withoutAutos() {
        Map<String, String> set = new TreeMap<>(params);
        set.values().removeIf("auto"::equals);
        return new CaseId(benchmark, mode, threads, set);
    }

    /** Class and method without the package. */
    public String shortName() {
        return benchmark.substring(className().lastIndexOf('.') + 1);
    }

    /** Our benchmarks for a model are named after the built-in one, which would mislead about a user's. */
    private String spokenName() {
        return benchmark.startsWith("dev.tensormark.bench.")
                        && !params.getOrDefault("model", "metricgan").equals("metricgan")
                ? method()
                : shortName();
    }

    /** Names each of the given cases by its short name and whatever differs among the cases of its class. */
    public static Function<CaseId, String> labels(Collection<CaseId> cases) {
        Map<String, CaseId> firstOfKind = new HashMap<>();
        Set<List<String>> varied = new HashSet<>();
        Map<String, String> nameOwners = new HashMap<>();
        Set<String> sharedNames = new HashSet<>();
        for (CaseId id : cases) {
            if (!nameOwners
                    .computeIfAbsent(id.shortName(), name -> id.benchmark)
                    .equals(id.benchmark)) {
                sharedNames.add(id.shortName());
            }
            CaseId first = firstOfKind.computeIfAbsent(id.className(), name -> id);
            id.params.forEach((name, value) -> {
                if (!value.equals(first.params.get(name))) {
                    varied.add(List.of(id.className(), name));
                }
            });
        }
        return id -> (sharedNames.contains(id.shortName()) ? id.benchmark : id.spokenName())
                + id.params.entrySet().stream()
                        .filter(param -> varied.contains(List.of(id.className(), param.getKey())))
                        .map(param -> " " + param)
                        .collect(joining());
    }

    /** Masks the secret parameters of these cases. Values that would look alike are numbered, so that the cases stay apart. */
    public static UnaryOperator<CaseId> masking(Collection<CaseId> cases) {
        Map<List<String>, String> masks = new HashMap<>();
        Map<List<String>, Integer> alike = new HashMap<>();
        // A value that one case shows to be secret is masked in the earlier ones too.
        cases.stream()
                .flatMap(id -> id.params().entrySet().stream())
                .distinct()
                .forEach(param -> Secrets.inParameter(param.getKey(), param.getValue()));
        cases.forEach(id -> id.params()
                .forEach((name, value) -> masks.computeIfAbsent(List.of(name, value), key -> {
                    String masked = Secrets.inParameter(name, value);
                    int number = masked.equals(value) ? 1 : alike.merge(List.of(name, masked), 1, Integer::sum);
                    return number == 1 ? masked : masked + " (" + number + ")";
                })));
        return id -> {
            Map<String, String> params = new TreeMap<>(id.params());
            params.replaceAll((name, value) -> masks.getOrDefault(List.of(name, value), value));
            return params.equals(id.params()) ? id : new CaseId(id.benchmark(), id.mode(), id.threads(), params);
        };
    }
}
