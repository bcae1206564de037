package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Environment;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds what differs between two sides apart from the code, since any of it can look like a change. */
public final class Differences {
    private Differences() {}

    /** Notes on the facts that two fixtures found differently, such as the precision really in use. */
    public static List<String> inFacts(Map<String, Object> base, Map<String, Object> next) {
        return new TreeSet<>(base.keySet())
                .stream()
                        .filter(name -> !name.startsWith(CaseRecord.VARYING_FACT)
                                && !CaseRecord.isAMinimum(name)
                                && next.containsKey(name)
                                && !Objects.equals(base.get(name), next.get(name)))
                        .map(name -> "The fixture's " + name + " was " + base.get(name) + " and is now "
                                + next.get(name) + ".")
                        .toList();
    }

    static Stream<String> inMachines(List<Results> base, List<Results> next) {
        return between(machines(base), machines(next));
    }

    static Stream<String> inConditions(StoredCase base, StoredCase next) {
        return between(
                base.runs().stream().map(Measurement::conditions).toList(),
                next.runs().stream().map(Measurement::conditions).toList());
    }

    private static List<Map<String, String>> machines(List<Results> side) {
        return side.stream()
                .map(Results::run)
                .filter(Objects::nonNull)
                .map(run -> describe(run.environment()))
                .toList();
    }

    private static Map<String, String> describe(Environment machine) {
        Map<String, String> aspects = new HashMap<>(Map.of(
                "CPU",
                machine.cpu(),
                "number of cores",
                String.valueOf(machine.cores()),
                "operating system",
                machine.os()));
        machine.libraries().forEach((name, version) -> aspects.put("version of " + name, version));
        return aspects;
    }

    private static Stream<String> between(List<Map<String, String>> base, List<Map<String, String>> next) {
        Map<String, Set<String>> before = valuesByAspect(base);
        Map<String, Set<String>> after = valuesByAspect(next);
        return before.entrySet().stream()
                .filter(aspect -> !aspect.getValue().equals(after.getOrDefault(aspect.getKey(), aspect.getValue())))
                .map(aspect -> aspect.getKey().equals(Measurement.SECRETS)
                        ? "The sides' JVM options differ, perhaps in a value that is masked."
                        : "The sides differ in " + aspect.getKey() + ": " + show(aspect.getValue()) + " in the base, "
                                + show(requireNonNull(after.get(aspect.getKey()))) + " in the new.");
    }

    private static String show(Set<String> values) {
        return StringUtils.abbreviate(String.join(" or ", values), 200);
    }

    private static Map<String, Set<String>> valuesByAspect(List<Map<String, String>> runs) {
        Map<String, Set<String>> values = new TreeMap<>();
        runs.forEach(run -> run.forEach((aspect, value) ->
                values.computeIfAbsent(aspect, key -> new TreeSet<>()).add(value)));
        return values;
    }
}
