package dev.tensormark.run;

import dev.tensormark.workload.Values;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.Options;

/** Checks the parameters given on JMH's own command line, where JMH would ignore a name or fork for a bad value. */
public final class JmhArguments {
    private JmhArguments() {}

    /**
     * Checks every combination of the values for every selected benchmark.
     *
     * @param names the names given with {@code -p}
     * @return a warning for each name that no selected benchmark has
     * @throws BadInputException if a value is wrong
     */
    public static List<String> check(Options options, Collection<String> names) {
        Catalog catalog = new Catalog();
        Set<BenchmarkListEntry> selected =
                new LinkedHashSet<>(options.getIncludes().isEmpty() ? catalog.all() : List.of());
        options.getIncludes().forEach(regex -> selected.addAll(catalog.matching(Catalog.pattern(regex))));
        options.getExcludes()
                .forEach(regex -> catalog.matching(Catalog.pattern(regex)).forEach(selected::remove));

        Set<String> known = Catalog.parameterNames(selected);
        Map<String, List<String>> given = new LinkedHashMap<>();
        for (String name : known) {
            if (options.getParameter(name).hasValue()) {
                given.put(name, List.copyOf(options.getParameter(name).get()));
            }
        }
        for (BenchmarkListEntry benchmark : selected) {
            for (Map<String, String> params : Catalog.combinations(Catalog.defaults(benchmark), given)) {
                Catalog.naming(benchmark, selected, () -> {
                    catalog.preflight(benchmark).checkSingle(params);
                    return params;
                });
            }
        }
        return names.stream()
                .filter(name -> !selected.isEmpty() && !known.contains(name))
                .map(name -> Values.unknown("parameter", name, known) + " JMH ignores it.")
                .toList();
    }
}
