package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.project.Commit;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Results;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sources as runs, oldest first if their order is known. One run can have several, such as a file for each module.
 *
 * @param known false if neither dates, commits nor numbers in their names tell the order
 * @param setAside the sources that have no place in that order
 */
record RunSequence(List<Run> runs, boolean known, List<Results> setAside) {
    private static final Pattern HASH = Pattern.compile("(?<![0-9A-Za-z])[0-9a-f]{7,40}(?![0-9A-Za-z])");
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    /** Such names sort wrongly, whichever of day and month comes first. */
    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<![0-9])[0-3]?[0-9][-_.][0-3]?[0-9][-_.]20[0-9]{2}(?![0-9])");

    /** A run with no measurement in any of its sources has failed. */
    record Run(List<Results> sources, @Nullable String commit) {
        Results first() {
            return sources.get(0);
        }

        Set<CaseId> planned() {
            return sources.stream()
                    .flatMap(Results::ids)
                    .map(CaseId::withoutAutos)
                    .collect(Collectors.toSet());
        }
    }

    static RunSequence of(List<Results> sources, boolean asGiven) {
        if (!asGiven && sources.stream().allMatch(results -> results.run() != null)) {
            return new RunSequence(joined(Results.inOrder(sources), results -> "", Map.of()), true, List.of());
        }
        Set<String> hashes =
                sources.stream().flatMap(results -> hashesIn(results).stream()).collect(Collectors.toSet());
        List<String> history = Stream.of(
                        Path.of(""),
                        Path.of(sources.get(0).source()).toAbsolutePath().resolveSibling(""))
                .map(folder -> Commit.inOrder(hashes, folder.toAbsolutePath()))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        Map<String, Integer> places = new HashMap<>();
        history.forEach(hash -> places.put(hash, places.size()));
        Map<String, String> commits = new HashMap<>();
        for (Results results : sources) {
            // Without git, only letters among the digits tell a hash from a date or a word.
            hashesIn(results).stream()
                    .filter(hash -> places.containsKey(hash) || hash.matches("(?=.*[a-f]).*[0-9].*"))
                    .max(Comparator.comparing(places::containsKey))
                    .ifPresent(hash -> commits.put(results.source(), hash));
        }
        Function<Results, @Nullable String> byCommit =
                results -> Optional.ofNullable(places.get(commits.get(results.source())))
                        .map(RunSequence::padded)
                        .orElse(null);
        Map<String, String> numbers = numbersIn(sources, commits);
        long all = withResults(sources).count();
        long placed = withResults(sources)
                .filter(results -> byCommit.apply(results) != null)
                .count();
        if (!asGiven
                && placed < all
                && withResults(sources).allMatch(results -> numbers.containsKey(results.source()))) {
            return sorted(sources, results -> numbers.get(results.source()), commits);
        }
        // A rebase takes a few commits out of the history, and the others still have their order.
        if (!asGiven && (placed == all || 2 * placed > all)) {
            return sorted(sources, byCommit, commits);
        }
        // A failed run shares no case with any other. In a given order it needs a key of its own, or it would lose its
        // place.
        Function<Results, String> key = results -> commits.getOrDefault(
                results.source(),
                numbers.getOrDefault(results.source(), asGiven && results.isAGap() ? results.source() : ""));
        List<Run> runs = joined(sources, key, commits);
        return new RunSequence(runs, asGiven || runs.size() == 1, List.of());
    }

    /** Every source: those of the runs in their order, and then those that were set aside. */
    List<Results> sources() {
        return Stream.concat(runs.stream().flatMap(run -> run.sources.stream()), setAside.stream())
                .toList();
    }

    /** A source without a key is set aside. */
    private static RunSequence sorted(
            List<Results> sources, Function<Results, @Nullable String> key, Map<String, String> commits) {
        Function<Results, String> known = results -> requireNonNull(key.apply(results));
        return new RunSequence(
                joined(
                        sources.stream()
                                .filter(results -> key.apply(results) != null)
                                .sorted(Comparator.comparing(known))
                                .toList(),
                        known,
                        commits),
                true,
                sources.stream().filter(results -> key.apply(results) == null).toList());
    }

    /** Neighbours with one key that share no case are one run. */
    private static List<Run> joined(List<Results> sources, Function<Results, String> key, Map<String, String> commits) {
        Deque<Run> runs = new ArrayDeque<>();
        for (int i = sources.size() - 1; i >= 0; i--) {
            Results results = sources.get(i);
            Run run = new Run(
                    List.of(results), results.run() != null ? results.run().commit() : commits.get(results.source()));
            Run later = runs.peekFirst();
            if (later != null
                    && key.apply(results).equals(key.apply(later.first()))
                    && Objects.equals(run.commit, later.commit)
                    && Collections.disjoint(run.planned(), later.planned())) {
                run = new Run(
                        Stream.concat(Stream.of(results), runs.removeFirst().sources.stream())
                                .toList(),
                        run.commit);
            }
            runs.addFirst(run);
        }
        return List.copyOf(runs);
    }

    /** The last in the path comes first. */
    private static List<String> hashesIn(Results results) {
        List<String> found = new ArrayList<>(
                HASH.matcher(results.source()).results().map(MatchResult::group).toList());
        Collections.reverse(found);
        return found;
    }

    /** By source, the numbers by which it differs from others of the same name, such as a build's or a date's, as text that sorts. */
    private static Map<String, String> numbersIn(List<Results> sources, Map<String, String> commits) {
        Function<Results, String> name =
                results -> results.source().replace(commits.getOrDefault(results.source(), "#"), "#");
        Function<Results, String> form =
                name.andThen(text -> NUMBER.matcher(text).replaceAll("0"));
        Function<Results, List<String>> numbers = name.andThen(text -> NUMBER.matcher(text)
                .results()
                .map(found -> padded(found.group()))
                .toList());
        Map<String, List<Results>> alike = withResults(sources).collect(Collectors.groupingBy(form));
        List<Results> most =
                alike.values().stream().max(Comparator.comparing(List::size)).orElse(List.of());
        Map<CaseId, String> formOfACase = new HashMap<>();
        if (most.size() < 2
                || most.stream().map(name).anyMatch(YEAR_LAST.asPredicate())
                || withResults(sources)
                        .anyMatch(results -> results.ids()
                                .anyMatch(id -> !formOfACase
                                        .computeIfAbsent(id, first -> form.apply(results))
                                        .equals(form.apply(results))))) {
            return Map.of();
        }
        Function<List<Results>, List<Integer>> varied =
                group -> IntStream.range(0, numbers.apply(group.get(0)).size())
                        .filter(at -> group.stream()
                                        .map(results -> numbers.apply(results).get(at))
                                        .distinct()
                                        .count()
                                > 1)
                        .boxed()
                        .toList();
        Map<String, List<Integer>> places = new HashMap<>();
        alike.forEach((shared, group) -> places.put(shared, varied.apply(group.size() > 1 ? group : most)));
        Map<String, String> keys = new HashMap<>();
        for (Results results : sources) {
            List<String> own = numbers.apply(results);
            String shared = form.apply(results);
            List<Integer> at = places.containsKey(shared)
                    ? places.get(shared)
                    : alike.keySet().stream().anyMatch(other -> other.startsWith(shared + File.separator))
                            ? varied.apply(most)
                            : List.of();
            if (!at.isEmpty() && at.get(at.size() - 1) < own.size()) {
                keys.put(results.source(), at.stream().map(own::get).collect(joining()));
            }
        }
        return keys;
    }

    private static String padded(Object number) {
        return StringUtils.leftPad(number.toString(), 20, '0');
    }

    private static Stream<Results> withResults(List<Results> sources) {
        return sources.stream().filter(results -> results.ids().findAny().isPresent());
    }
}
