package dev.tensormark.plan;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.result.CaseId;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the cases that differ only in what is being compared. */
public final class Rivalries {
    /** Stands for the benchmark method, as if it were a parameter. */
    private static final String METHOD = "method";

    private static final String NONE = "none";

    private final List<String> asked;
    private final Map<String, Set<String>> commonParameters = new HashMap<>();

    /** The user's names replace a profile entry's, for each benchmark that has any of them. */
    public Rivalries(List<Planner.Case> cases, List<String> asked) {
        this.asked = asked.stream().map(String::strip).toList();
        for (Planner.Case planned : cases) {
            Set<String> own = planned.benchmark().defaults().keySet();
            commonParameters
                    .computeIfAbsent(planned.id().className(), name -> new HashSet<>(own))
                    .retainAll(own);
        }
        Set<String> known = namesIn(cases.stream().map(Planner.Case::benchmark).toList());
        known.add(NONE);
        Planner.checkNames(Set.copyOf(this.asked), known);
    }

    /** What can be compared among these benchmarks. */
    static Set<String> namesIn(List<Listed> benchmarks) {
        Set<String> names = new TreeSet<>(Listed.parameterNames(benchmarks));
        names.add(METHOD);
        return names;
    }

    /** A key that is equal for cases that are rivals. The id is that of the planned case, or of the case on one device. */
    public Object key(Planner.Case planned, CaseId id) {
        Set<String> compared = Set.copyOf(
                asked.contains(NONE)
                        ? List.of()
                        : isAskedFor(planned) ? asked : planned.entry().compare());
        Map<String, String> rest = new TreeMap<>(id.params());
        rest.keySet().removeAll(compared);
        if (compared.contains(METHOD)) {
            rest.keySet().retainAll(requireNonNull(commonParameters.get(id.className())));
        }
        return List.of(
                compared, compared.contains(METHOD) ? id.className() : id.benchmark(), id.mode(), id.threads(), rest);
    }

    /** Refuses a request that would compare nothing. */
    public void checkAnyIn(Supplier<Stream<Map.Entry<Planner.Case, CaseId>>> placed) {
        if (!asked.isEmpty()
                && !asked.contains(NONE)
                && placed
                        .get()
                        .filter(entry -> isAskedFor(entry.getKey()))
                        .collect(Collectors.groupingBy(
                                entry -> key(entry.getKey(), entry.getValue()), Collectors.counting()))
                        .values()
                        .stream()
                        .allMatch(count -> count < 2)) {
            throw new BadInputException("No two cases differ only in " + String.join(" and ", asked)
                    + ", so there is nothing to compare. Give several values, as in -p batch=1,14 --compare batch.");
        }
    }

    private boolean isAskedFor(Planner.Case planned) {
        return !Collections.disjoint(asked, namesIn(List.of(planned.benchmark())));
    }
}
