package dev.tensormark.plan;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AnswerContrast;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.result.CaseId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Expands a profile and the user's selection into cases, and refuses bad input before any fork starts. */
public final class Planner {
    private final Catalog catalog;
    private final Profile profile;
    private final List<Profile.Entry> entries;
    private final Selection selection;

    /**
     * A case in its usual spelling, whatever devices this machine has.
     *
     * @param entry the first in the profile that names it
     * @param asked its parameters as they were given
     * @param checked its parameters, and those that our check needs and an older jar lacks
     */
    public record Case(Listed benchmark, Profile.Entry entry, Map<String, String> asked, Map<String, String> checked) {
        public CaseId id() {
            return benchmark.idWithOwn(checked);
        }
    }

    /** A case on one device, with the reason if it cannot run here. */
    public record Placed(CaseId id, @Nullable String unavailable) {}

    /** A profile that lists no benchmarks stands for all of them. */
    public Planner(Catalog catalog, Profile profile, Selection selection) {
        this.catalog = catalog;
        this.profile = profile;
        this.selection = selection;
        entries = (profile.entries().isEmpty() ? Profile.of("", Map.of()) : profile).entries();
    }

    /** Refuses an entry that matches none of the benchmarks, or names a parameter that its matches lack. */
    public void checkProfile(List<Listed> all) {
        for (Profile.Entry entry : entries) {
            List<Listed> matches = matching(entry.include(), all);
            checkNames(entry.params().keySet(), Listed.parameterNames(matches));
            checkNames(Set.copyOf(entry.compare()), Rivalries.namesIn(matches));
        }
    }

    /** Refuses a pattern that matches no benchmark, and a {@code -p} or varied name that no selected benchmark has. */
    public void checkSelection(List<Listed> all, Set<String> varied) {
        List<Listed> inProfile = all.stream().filter(this::isInProfile).toList();
        selection.patterns().forEach(regex -> matching(Selection.pattern(regex), inProfile));
        List<Listed> selected = selected(all);
        if (selected.isEmpty() && !selection.excludes().isEmpty()) {
            throw new BadInputException("--exclude leaves no benchmark. Narrow its pattern.");
        }
        selection
                .namesByAim()
                .forEach((aim, names) -> checkNames(
                        names,
                        Listed.parameterNames(aim.isEmpty() ? selected : matching(Selection.pattern(aim), selected))));
        checkNames(varied, Listed.parameterNames(selected));
    }

    /** The selected cases in the profile's order. A benchmark that lacks a varied parameter has none. */
    public List<Case> cases(List<Listed> all, Map<String, String> varied) {
        return cases(all, varied, value -> value);
    }

    /** The selected cases of a side whose files lie elsewhere. {@code locate} points the paths in a value to that side's files. */
    public List<Case> cases(List<Listed> all, Map<String, String> varied, UnaryOperator<String> locate) {
        List<Listed> selected = selected(all).stream()
                .filter(benchmark -> benchmark.defaults().keySet().containsAll(varied.keySet()))
                .toList();
        Map<CaseId, Case> cases = new LinkedHashMap<>();
        for (Profile.Entry entry : entries) {
            for (Listed benchmark : selected.stream()
                    .filter(listed -> listed.matches(entry.include()))
                    .toList()) {
                Map<String, List<String>> given = selection.overridesFor(benchmark);
                varied.forEach((name, value) -> given.put(name, List.of(value)));
                Map<String, List<String>> values = new LinkedHashMap<>(entry.params());
                values.putAll(given);
                Set<String> chosen = (profile.builtIn() ? given : values).keySet();
                for (Map<String, String> params : benchmark.combinations(values)) {
                    // A varied value is meant for every benchmark that has it.
                    Case planned = benchmark.naming(
                            varied.isEmpty() ? selected : List.of(),
                            () -> new Case(benchmark, entry, params, check(benchmark, params, chosen, locate)));
                    cases.putIfAbsent(planned.id(), planned);
                }
                Listed.checkCount(cases.size());
            }
        }
        return List.copyOf(cases.values());
    }

    /** What the case stands for on this machine: several, where a value means "all there are". */
    public List<Placed> place(Case planned) {
        return Availability.of(preflight(planned.benchmark)).resolve(planned.checked).stream()
                .map(candidate -> new Placed(planned.benchmark.idWithOwn(candidate.params()), candidate.unavailable()))
                .toList();
    }

    public static void checkNames(Set<String> names, Set<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new BadInputException(Values.unknown("parameter", name, known));
            }
        }
    }

    private Map<String, String> check(
            Listed benchmark, Map<String, String> params, Set<String> chosen, UnaryOperator<String> locate) {
        Map<String, String> complete = new TreeMap<>(params);
        catalog.ours(benchmark).ifPresent(own -> {
            complete.replaceAll((name, value) -> locate.apply(value));
            own.defaults().forEach((name, values) -> complete.putIfAbsent(name, values.get(0)));
        });
        Preflight preflight = preflight(benchmark);
        return preflight.normalize(preflight.fit(complete, chosen));
    }

    /** Only our own benchmarks have a check. */
    private Preflight preflight(Listed benchmark) {
        return catalog.ours(benchmark).isPresent() ? catalog.preflight(benchmark.className()) : params -> params;
    }

    private List<Listed> selected(List<Listed> all) {
        return all.stream().filter(this::isInProfile).filter(selection.filter()).toList();
    }

    private boolean isInProfile(Listed benchmark) {
        return entries.stream().map(Profile.Entry::include).anyMatch(benchmark::matches);
    }

    private static List<Listed> matching(Pattern pattern, List<Listed> among) {
        List<Listed> matching =
                among.stream().filter(benchmark -> benchmark.matches(pattern)).toList();
        if (matching.isEmpty()) {
            String names = among.stream()
                    .map(benchmark -> benchmark.id(Map.of()).shortName())
                    .distinct()
                    .collect(joining(", "));
            throw new BadInputException(
                    "No benchmark matches '" + pattern + "'. Choose from: " + StringUtils.abbreviate(names, 500) + ".");
        }
        return matching;
    }

    /** Sentences on how the answers of a benchmark's two cases differ. */
    public List<String> contrast(CaseId base, CaseId next) {
        Listed benchmark = new Listed(next.benchmark(), next.mode(), next.threads(), Map.of());
        return preflight(benchmark) instanceof AnswerContrast answers
                ? answers.contrast(base.params(), next.params())
                : List.of();
    }
}
