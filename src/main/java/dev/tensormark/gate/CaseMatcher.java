package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.result.CaseId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds each base case among the new ones. Where the ids are not equal, two cases still match if neither could be any
 * other: text tables shorten names and leave out threads, and a benchmark may have gained or lost a parameter.
 */
public final class CaseMatcher {
    private CaseMatcher() {}

    /** Base and new, one of which may be absent. */
    public record Match<T>(@Nullable T base, @Nullable T next) {
        public T either() {
            return requireNonNull(next == null ? base : next);
        }
    }

    /** Every case once: the base's in order, and then those that only the new side has. Repeated ids pair up in order. */
    public static <T> List<Match<T>> match(List<T> base, List<T> next, Function<T, CaseId> idOf) {
        List<CaseId> baseIds = base.stream().map(idOf).toList();
        List<CaseId> nextIds = next.stream().map(idOf).toList();
        Map<CaseId, Deque<Integer>> waiting = new HashMap<>();
        for (int j = 0; j < next.size(); j++) {
            waiting.computeIfAbsent(nextIds.get(j).withoutAutos(), id -> new ArrayDeque<>())
                    .add(j);
        }
        Map<Integer, Integer> partner = new HashMap<>();
        for (int i = 0; i < base.size(); i++) {
            Integer same = waiting.getOrDefault(baseIds.get(i).withoutAutos(), new ArrayDeque<>())
                    .poll();
            if (same != null) {
                partner.put(i, same);
            }
        }
        Map<String, List<Integer>> baseLeft = leftByMethod(baseIds, partner.keySet());
        Map<String, List<Integer>> nextLeft = leftByMethod(nextIds, Set.copyOf(partner.values()));
        baseLeft.forEach((method, rivals) -> {
            for (int i : rivals) {
                List<Integer> fits = fitting(baseIds.get(i), nextLeft.getOrDefault(method, List.of()), nextIds);
                if (fits.size() == 1
                        && fitting(nextIds.get(fits.get(0)), rivals, baseIds).size() == 1) {
                    partner.put(i, fits.get(0));
                }
            }
        });

        List<Match<T>> matches = new ArrayList<>();
        for (int i = 0; i < base.size(); i++) {
            Integer j = partner.get(i);
            matches.add(new Match<>(base.get(i), j == null ? null : next.get(j)));
        }
        Set<Integer> taken = Set.copyOf(partner.values());
        IntStream.range(0, next.size())
                .filter(j -> !taken.contains(j))
                .forEach(j -> matches.add(new Match<>(null, next.get(j))));
        return matches;
    }

    /** A note on the parameters that two matched cases do not share. */
    public static List<String> differences(CaseId base, CaseId next) {
        Stream<String> renamed = base.params().entrySet().stream()
                .filter(param -> !param.getValue().equals(next.params().getOrDefault(param.getKey(), param.getValue())))
                .map(param -> "The base has " + param + " and the new side "
                        + next.params().get(param.getKey()) + ".");
        return Stream.of(only("base", base, next), only("new", next, base), renamed)
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<String> only(String side, CaseId one, CaseId other) {
        return one.withoutAutos().params().entrySet().stream()
                .filter(param -> !other.params().containsKey(param.getKey()))
                .map(param -> "Only the " + side + " side has " + param + ".");
    }

    private static Map<String, List<Integer>> leftByMethod(List<CaseId> ids, Set<Integer> matched) {
        return IntStream.range(0, ids.size())
                .filter(i -> !matched.contains(i))
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> ids.get(i).method() + " " + ids.get(i).mode()));
    }

    private static List<Integer> fitting(CaseId id, List<Integer> candidates, List<CaseId> ids) {
        return candidates.stream()
                .filter(i -> couldBeSame(id, ids.get(i)))
                .limit(2)
                .toList();
    }

    private static boolean couldBeSame(CaseId a, CaseId b) {
        boolean fromTextTable = a.threads() == CaseId.UNKNOWN_THREADS || b.threads() == CaseId.UNKNOWN_THREADS;
        return a.params().entrySet().stream()
                        .allMatch(param ->
                                param.getValue().equals(b.params().getOrDefault(param.getKey(), param.getValue())))
                && (fromTextTable
                        ? couldBeShortened(a.benchmark(), b.benchmark())
                        : a.threads() == b.threads() && a.benchmark().equals(b.benchmark()));
    }

    /** JMH drops the packages that all rows share, and cuts the others to their first letters. */
    private static boolean couldBeShortened(String a, String b) {
        String[] partsOfA = StringUtils.split(a, '.');
        String[] partsOfB = StringUtils.split(b, '.');
        return IntStream.rangeClosed(1, Math.min(partsOfA.length, partsOfB.length))
                .allMatch(fromEnd -> {
                    String x = partsOfA[partsOfA.length - fromEnd];
                    String y = partsOfB[partsOfB.length - fromEnd];
                    return x.equals(y)
                            || (fromEnd > 2 && (x.length() == 1 || y.length() == 1) && x.charAt(0) == y.charAt(0));
                });
    }
}
