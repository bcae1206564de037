package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Values;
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
import org.jspecify.annotations.Nullable;

/** Finds what differs between two sides apart from the code, since any of it can look like a change. */
public final class Differences {
    private static final String CPU = "CPU";
    private static final String CORES = "number of cores";

    private Differences() {}

    /** A faster processor hides a regression. */
    static boolean isOfTheProcessor(SuiteReason.SidesDiffer difference) {
        return List.of(CPU, CORES).contains(difference.aspect());
    }

    /** Notes on the facts that two fixtures found differently, such as the precision really in use. */
    public static List<String> inFacts(Map<String, Object> base, Map<String, Object> next) {
        return new TreeSet<>(base.keySet())
                .stream()
                        .filter(name -> !name.startsWith(CaseRecord.VARYING_FACT)
                                && !CaseRecord.isAMinimum(name)
                                && next.containsKey(name)
                                && !Objects.equals(base.get(name), next.get(name)))
                        .map(name -> sentence(name, base.get(name), next.get(name)))
                        .toList();
    }

    /** Two digests tell a reader no more than that they differ. */
    private static String sentence(String fact, @Nullable Object base, @Nullable Object next) {
        String subject = "The "
                + Values.fold(String.join(
                        " ", StringUtils.splitByCharacterTypeCamelCase(StringUtils.substringBefore(fact, "Sha256"))));
        return fact.contains("Sha256")
                ? subject + " file differs between the base and the new side."
                : subject + " was " + base + " and is now " + next + ".";
    }

    static Stream<SuiteReason.SidesDiffer> inMachines(List<Results> base, List<Results> next) {
        return between(machines(base), machines(next));
    }

    static Stream<SuiteReason.SidesDiffer> inConditions(StoredCase base, StoredCase next) {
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
        Map<String, String> aspects = new HashMap<>(
                Map.of(CPU, machine.cpu(), CORES, String.valueOf(machine.cores()), "operating system", machine.os()));
        machine.libraries().forEach((name, version) -> aspects.put("version of " + name, version));
        return aspects;
    }

    private static Stream<SuiteReason.SidesDiffer> between(
            List<Map<String, String>> base, List<Map<String, String>> next) {
        Map<String, Set<String>> before = valuesByAspect(base);
        Map<String, Set<String>> after = valuesByAspect(next);
        return before.entrySet().stream()
                .filter(aspect -> !aspect.getValue().equals(after.getOrDefault(aspect.getKey(), aspect.getValue())))
                .map(aspect -> new SuiteReason.SidesDiffer(
                        aspect.getKey(), aspect.getValue(), requireNonNull(after.get(aspect.getKey()))));
    }

    private static Map<String, Set<String>> valuesByAspect(List<Map<String, String>> runs) {
        Map<String, Set<String>> values = new TreeMap<>();
        runs.forEach(run -> run.forEach((aspect, value) ->
                values.computeIfAbsent(aspect, key -> new TreeSet<>()).add(value)));
        return values;
    }
}
