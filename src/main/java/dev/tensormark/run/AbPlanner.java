package dev.tensormark.run;

import dev.tensormark.gate.CaseMatcher;
import dev.tensormark.result.CaseId;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Preflight;
import dev.tensormark.workload.UnavailableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs up the cases of two sides, and refuses bad input before any fork starts. */
final class AbPlanner {
    private final Catalog catalog = new Catalog();
    private final AbRequest request;
    private final List<Profile.Entry> entries;
    private final Set<String> warnings = new LinkedHashSet<>();

    /** A case as reported, and as each side runs it if it has it. */
    record Planned(
            CaseId id, @Nullable CaseId base, @Nullable CaseId next, List<String> jvmArgs, List<String> notes) {
        boolean isOnBothSides() {
            return base != null && next != null;
        }
    }

    /** One side's case. The id that it is reported under lacks the varied parameter. */
    private record OneSided(
            CaseId reported,
            CaseId run,
            List<String> jvmArgs,
            @Nullable String unavailable) {}

    AbPlanner(AbRequest request, List<Profile.Entry> entries) {
        this.request = request;
        this.entries =
                entries.isEmpty() ? List.of(new Profile.Entry(Pattern.compile(""), Map.of(), List.of())) : entries;
    }

    List<Planned> plan(List<Listed> inBase, List<Listed> inNew) {
        List<Map<String, String>> varied = request.varied();
        checkNames(
                Stream.concat(inBase.stream(), inNew.stream()).toList(),
                varied.get(0).keySet());
        List<CaseMatcher.Match<OneSided>> matches =
                CaseMatcher.match(cases(inBase, varied.get(0)), cases(inNew, varied.get(1)), OneSided::reported);
        Function<CaseId, String> labels = CaseId.labels(
                matches.stream().map(match -> match.either().reported).toList());
        List<Planned> planned = new ArrayList<>();
        for (CaseMatcher.Match<OneSided> match : matches) {
            OneSided base = match.base();
            OneSided next = match.next();
            OneSided either = match.either();
            String unavailable = base != null && base.unavailable != null ? base.unavailable : either.unavailable;
            if (unavailable == null) {
                List<String> notes = base == null || next == null
                        ? List.of()
                        : CaseMatcher.differences(base.reported, next.reported);
                planned.add(new Planned(
                        either.reported,
                        base == null ? null : base.run,
                        next == null ? null : next.run,
                        either.jvmArgs,
                        notes));
            } else {
                warnings.add(labels.apply(either.reported) + " is unavailable and was not compared: " + unavailable);
            }
        }
        if (planned.stream().noneMatch(Planned::isOnBothSides)) {
            throw warnings.isEmpty()
                    ? new BadInputException(
                            "The two sides have no case in common. Compare jars with the same benchmarks, modes and parameters.")
                    : new UnavailableException(warnings.iterator().next());
        }
        return planned;
    }

    Set<String> warnings() {
        return warnings;
    }

    private void checkNames(List<Listed> all, Set<String> varied) {
        List<Pattern> patterns = Stream.concat(entries.stream().map(Profile.Entry::include), patterns())
                .toList();
        List<Listed> inProfile = all.stream()
                .filter(one -> entries.stream().anyMatch(entry -> matches(entry.include(), one)))
                .toList();
        for (Pattern pattern : patterns) {
            if (inProfile.stream().noneMatch(one -> matches(pattern, one))) {
                throw Catalog.noMatch(
                        pattern,
                        (inProfile.isEmpty() ? all : inProfile).stream().map(one -> one.id(Map.of())));
            }
        }
        entries.forEach(entry -> Catalog.checkNames(
                entry.params().keySet(), names(all.stream().filter(one -> matches(entry.include(), one)))));
        Set<String> known = names(inProfile.stream().filter(this::isSelected));
        Catalog.checkNames(request.selection().overrides().keySet(), known);
        Catalog.checkNames(varied, known);
    }

    private List<OneSided> cases(List<Listed> listed, Map<String, String> varied) {
        Map<CaseId, OneSided> cases = new LinkedHashMap<>();
        for (Profile.Entry entry : entries) {
            Map<String, List<String>> values = new LinkedHashMap<>(entry.params());
            values.putAll(request.selection().overrides());
            varied.forEach((name, value) -> values.put(name, List.of(value)));
            Set<String> chosen = Profile.chosen(
                    request.profile(), entry, request.selection().overrides().keySet());
            chosen.addAll(varied.keySet());
            for (Listed one : listed) {
                if (matches(entry.include(), one)
                        && isSelected(one)
                        && one.defaults().keySet().containsAll(varied.keySet())) {
                    for (Map<String, String> params : Catalog.combinations(one.defaults(), values)) {
                        for (Preflight.Candidate candidate : catalog.resolveIfOurs(one.id(params), chosen)) {
                            Map<String, String> shared = new TreeMap<>(candidate.params());
                            shared.keySet().removeAll(varied.keySet());
                            cases.putIfAbsent(
                                    one.id(shared),
                                    new OneSided(
                                            one.id(shared),
                                            one.id(candidate.params()),
                                            entry.jvmArgs(),
                                            candidate.unavailable()));
                        }
                    }
                    Catalog.checkCount(cases.size());
                }
            }
        }
        return List.copyOf(cases.values());
    }

    private boolean isSelected(Listed one) {
        return request.selection().patterns().isEmpty() || patterns().anyMatch(pattern -> matches(pattern, one));
    }

    private Stream<Pattern> patterns() {
        return request.selection().patterns().stream().map(Catalog::pattern);
    }

    private static boolean matches(Pattern pattern, Listed one) {
        return pattern.matcher(one.benchmark()).find();
    }

    private static Set<String> names(Stream<Listed> benchmarks) {
        return benchmarks
                .flatMap(one -> one.defaults().keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
