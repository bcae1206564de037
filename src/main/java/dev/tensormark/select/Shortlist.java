package dev.tensormark.select;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.select.Impact.Touch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses which affected cases to time. Counts only rank them: they do not see inlining, caches or contention, so they clear none. */
public final class Shortlist<T> {
    /** Counts that grew by less than this share are no sign of a slowdown. */
    public static final double NOTABLE_GROWTH = 0.02;

    /** For each change, where not all its cases fit in the time. */
    private static final int FEW = 3;

    /** A case stands for a change if it has this share of the best case's weight or growth, less the slack. One case then serves many changes. */
    private static final double NEARLY = 0.8;

    private static final double SLACK = 0.01;

    /** Without a total time, the cases that meet a change only indirectly are all timed if they fit in this. */
    private static final Duration USUAL_TIME = Duration.ofMinutes(10);

    /** An affected case, with the time that a verdict on it is expected to take. */
    public record Candidate<T>(T key, CaseId id, Impact impact, Duration expected) {}

    /** A pass rests on the choices that are needed. The others are timed while time remains. */
    public record Choice<T>(T key, boolean needed) {}

    /** The most suspect first. */
    private final List<Candidate<T>> ranked;

    /** By each part that differs: the cases that meet it, with the heaviest first. */
    private final Map<Part, List<Candidate<T>>> cases =
            new TreeMap<>(Comparator.comparing(Part::kind).thenComparing(Part::name));

    private final Map<T, Candidate<T>> chosen = new LinkedHashMap<>();

    private Shortlist(List<Candidate<T>> affected) {
        ranked = affected.stream()
                .sorted(Comparator.comparingDouble((Candidate<T> one) -> grew(one) ? -one.impact.growth() : 0)
                        .thenComparingDouble(one -> -one.impact.touches().values().stream()
                                .filter(touch -> touch.contact() == Contact.TIMED)
                                .mapToDouble(Touch::weight)
                                .sum()))
                .toList();
        ranked.forEach(one -> one.impact
                .touches()
                .keySet()
                .forEach(part ->
                        cases.computeIfAbsent(part, unused -> new ArrayList<>()).add(one)));
        // A case that may run on one side only can be cleared with no comparison, so it stands for a change only where
        // no other can.
        Set<T> oneSided = ranked.stream()
                .filter(one -> !one.impact.isComparable())
                .map(Candidate::key)
                .collect(Collectors.toSet());
        cases.values().stream()
                .filter(all -> !all.stream().allMatch(one -> oneSided.contains(one.key)))
                .forEach(all -> all.removeIf(one -> oneSided.contains(one.key)));
        cases.forEach((part, all) -> all.sort(Comparator.comparing(one -> touch(one, part), Touch.CLOSEST_FIRST)));
    }

    /** In the order in which to time them. Those that are needed are chosen even if they do not fit in the time. */
    public static <T> List<Choice<T>> of(List<Candidate<T>> affected, @Nullable Duration time) {
        return new Shortlist<>(affected).choose(time);
    }

    private List<Choice<T>> choose(@Nullable Duration time) {
        ranked.stream().filter(one -> one.impact.needsItsOwnVerdict()).forEach(this::add);
        addOneOfEachBenchmark(Impact::readsUnseen);
        cover(this::whereCountsGrewMost);
        cover(this::whereItWeighsMost);
        Set<T> needed = Set.copyOf(chosen.keySet());
        addUntimedBranches();
        for (int count = 2; count <= FEW; count++) {
            addOthersUpTo(count);
        }
        if (sum(ranked).compareTo(requireNonNullElse(time, USUAL_TIME)) <= 0) {
            ranked.forEach(this::add);
        }
        if (time == null) {
            ranked.stream().filter(one -> one.impact.isDirect()).forEach(this::add);
            addOneOfEachBenchmark(impact -> true);
            return ranked.stream()
                    .filter(this::isChosen)
                    .map(one -> new Choice<>(one.key, true))
                    .toList();
        }
        List<Choice<T>> choices = ranked.stream()
                .filter(one -> needed.contains(one.key))
                .map(one -> new Choice<>(one.key, true))
                .collect(Collectors.toCollection(ArrayList::new));
        Duration left = time.minus(
                sum(ranked.stream().filter(one -> needed.contains(one.key)).toList()));
        for (Candidate<T> one : chosen.values()) {
            if (!needed.contains(one.key) && one.expected.compareTo(left) <= 0) {
                choices.add(new Choice<>(one.key, false));
                left = left.minus(one.expected);
            }
        }
        return choices;
    }

    private void addOneOfEachBenchmark(Predicate<Impact> among) {
        Set<String> have = chosen.values().stream()
                .filter(one -> among.test(one.impact))
                .map(one -> one.id.benchmark())
                .collect(Collectors.toCollection(HashSet::new));
        for (Candidate<T> one : ranked) {
            if (among.test(one.impact) && have.add(one.id.benchmark())) {
                add(one);
            }
        }
    }

    private List<Candidate<T>> whereItWeighsMost(Part part) {
        Touch best = touch(casesOf(part).get(0), part);
        return casesOf(part).stream()
                .filter(one -> touch(one, part).contact() == best.contact()
                        && isNearly(touch(one, part).weight(), best.weight()))
                .toList();
    }

    private List<Candidate<T>> whereCountsGrewMost(Part part) {
        double most = casesOf(part).stream()
                .mapToDouble(one -> one.impact.growth())
                .max()
                .orElseThrow();
        return casesOf(part).stream()
                .filter(one -> grew(one) && isNearly(one.impact.growth(), most))
                .sorted(Comparator.comparingDouble(one -> -one.impact.growth()))
                .toList();
    }

    /** Adds few cases such that each change has one of those that can stand for it, which come with the best first. */
    private void cover(Function<Part, List<Candidate<T>>> standIns) {
        List<List<Candidate<T>>> open = cases.keySet().stream()
                .map(standIns)
                .filter(all -> !all.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
        open.removeIf(all -> all.stream().anyMatch(this::isChosen));
        while (!open.isEmpty()) {
            Map<T, Integer> served = new HashMap<>();
            open.forEach(all -> all.forEach(one -> served.merge(one.key, 1, Integer::sum)));
            open.stream()
                    .flatMap(List::stream)
                    .min(Comparator.comparingInt(one -> -served.getOrDefault(one.key, 0)))
                    .ifPresent(this::add);
            open.removeIf(all -> all.stream().anyMatch(this::isChosen));
        }
    }

    /** A branch that only some parameter value takes can cost time that no count shows, as in a call of the JDK. */
    private void addUntimedBranches() {
        cases.forEach((part, all) -> {
            long timed = all.stream()
                    .filter(this::isChosen)
                    .mapToLong(one -> touch(one, part).blocks())
                    .reduce(0, (some, more) -> some | more);
            for (Candidate<T> one : all) {
                if ((touch(one, part).blocks() & ~timed) != 0) {
                    timed |= touch(one, part).blocks();
                    add(one);
                }
            }
        });
    }

    /** Gives each change so many cases whose counts grew, and so many in all. A further one differs from the others in as much as it can. */
    private void addOthersUpTo(int count) {
        cases.forEach((part, all) -> {
            ranked.stream()
                    .filter(one -> grew(one) && one.impact.touches().containsKey(part))
                    .limit(count)
                    .forEach(this::add);
            List<Candidate<T>> taken = all.stream().filter(this::isChosen).toList();
            if (taken.size() < count) {
                Set<String> values = taken.stream().flatMap(Shortlist::valuesOf).collect(Collectors.toSet());
                all.stream()
                        .filter(one -> !isChosen(one))
                        .min(Comparator.comparing(
                                        (Candidate<T> one) -> touch(one, part).contact())
                                .thenComparingLong(one ->
                                        valuesOf(one).filter(values::contains).count()))
                        .ifPresent(this::add);
            }
        });
    }

    private static Stream<String> valuesOf(Candidate<?> one) {
        return Stream.concat(
                Stream.of(one.id.benchmark()),
                one.id.params().entrySet().stream().map(Object::toString));
    }

    private static boolean grew(Candidate<?> one) {
        return one.impact.growth() > NOTABLE_GROWTH;
    }

    private static boolean isNearly(double value, double best) {
        return value >= NEARLY * best - SLACK;
    }

    private static Touch touch(Candidate<?> one, Part part) {
        return requireNonNull(one.impact.touches().get(part));
    }

    private List<Candidate<T>> casesOf(Part part) {
        return requireNonNull(cases.get(part));
    }

    private Duration sum(List<Candidate<T>> some) {
        return some.stream().map(Candidate::expected).reduce(Duration.ZERO, Duration::plus);
    }

    private boolean isChosen(Candidate<T> one) {
        return chosen.containsKey(one.key);
    }

    private void add(Candidate<T> one) {
        chosen.putIfAbsent(one.key, one);
    }
}
