package dev.tensormark.plan;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Preflight;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.openjdk.jmh.runner.options.Options;

/**
 * Checks the parameters given on JMH's own command line, where JMH would ignore a name or fork for a bad value.
 *
 * @param corrected the values that JMH must be given, so that its results name what really runs
 * @param warnings one for each name that no selected benchmark has
 */
public record JmhArguments(Map<String, List<String>> corrected, List<String> warnings) {

    /**
     * Checks every combination of the values for every selected benchmark.
     *
     * @param names the names given with {@code -p}
     * @throws BadInputException if a value is wrong
     */
    public static JmhArguments check(Options options, Collection<String> names) {
        Catalog catalog = new Catalog();
        Selection selection = new Selection(options.getIncludes(), List.of(), null, options.getExcludes());
        List<Listed> selected =
                catalog.all().stream().filter(selection.filter()).toList();
        Set<String> known = Listed.parameterNames(selected);
        Map<String, List<String>> given = new LinkedHashMap<>();
        for (String name : known) {
            if (options.getParameter(name).hasValue()) {
                given.put(name, List.copyOf(options.getParameter(name).get()));
            }
        }
        Map<String, List<String>> corrected = corrections(catalog, selected, given);
        given.putAll(corrected);
        Set<String> unsettled = corrections(catalog, selected, given).keySet();
        if (!unsettled.isEmpty()) {
            throw new BadInputException(
                    String.join(" and ", unsettled) + " would differ between these cases, which JMH's own"
                            + " command line cannot show. Give one benchmark and one file at a time, or use the run command.");
        }
        return new JmhArguments(
                corrected,
                names.stream()
                        .filter(name -> !selected.isEmpty() && !known.contains(name))
                        .map(name -> Values.unknown("parameter", name, known) + " JMH ignores it.")
                        .toList());
    }

    /** Every value of each parameter of which some value is not what a fixture would use, such as the rows of a user's file. */
    private static Map<String, List<String>> corrections(
            Catalog catalog, List<Listed> selected, Map<String, List<String>> given) {
        Map<String, Set<String>> used = new TreeMap<>();
        Map<String, List<String>> corrected = new TreeMap<>();
        Set<String> changed = new TreeSet<>();
        for (Listed benchmark : selected) {
            Preflight preflight = catalog.preflight(benchmark.className());
            for (Map<String, String> params : benchmark.combinations(given)) {
                benchmark
                        .naming(selected, () -> preflight.checkSingle(preflight.fit(params, given.keySet())))
                        .forEach((name, value) -> {
                            used.computeIfAbsent(name, key -> new LinkedHashSet<>())
                                    .add(value);
                            if (!value.equals(params.get(name))) {
                                changed.add(name);
                            }
                        });
            }
        }
        changed.forEach(name -> corrected.put(name, List.copyOf(requireNonNull(used.get(name)))));
        return corrected;
    }
}
