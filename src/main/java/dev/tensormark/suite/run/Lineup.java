package dev.tensormark.suite.run;

import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.result.CaseRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cases whose forks are alive together in one round, by their indexes in the run.
 *
 * @param pacer a rival that has had this round already, and runs again only so that the others can be set against it
 * @param sharedParameter what one fork alternates for all of them, or null if each has its own
 */
record Lineup(
        List<Integer> due,
        @Nullable Integer pacer,
        @Nullable String sharedParameter) {
    /** As many of a case's rivals as are due for the same round and fit into the memory beside it. */
    static Lineup around(int index, List<CaseRecord> cases, ForkNeeds needs, long freeBytes) {
        CaseRecord current = cases.get(index);
        List<Integer> group = current.rival() == null
                ? List.of(index)
                : IntStream.range(0, cases.size())
                        .filter(i ->
                                cases.get(i).reason() == null && cases.get(i).isRivalOf(current))
                        .boxed()
                        .toList();
        String shared = sharedParameter(group.stream().map(cases::get).toList(), needs);
        Integer pacer = group.stream()
                .filter(i -> cases.get(i).forksDone() > current.forksDone())
                .findFirst()
                .orElse(null);
        List<Integer> waiting = group.stream()
                .filter(i -> cases.get(i).forksDone() == current.forksDone())
                .toList();
        ToLongFunction<Integer> bytes =
                i -> shared == null ? needs.guessBytes(cases.get(i).params()) : 0;
        long room = freeBytes - (pacer == null ? 0 : bytes.applyAsLong(pacer));
        List<Integer> due = new ArrayList<>();
        for (int next : waiting) {
            room -= bytes.applyAsLong(next);
            if (room < 0) {
                break;
            }
            due.add(next);
        }
        return due.isEmpty() ? new Lineup(waiting.subList(0, 1), null, null) : new Lineup(due, pacer, shared);
    }

    /** The first sets the round's scale. */
    List<Integer> all() {
        return Stream.concat(Stream.ofNullable(pacer), due.stream()).toList();
    }

    private static @Nullable String sharedParameter(List<CaseRecord> group, ForkNeeds needs) {
        CaseRecord first = group.get(0);
        List<String> varied = first.params().keySet().stream()
                .filter(name -> group.stream()
                        .anyMatch(rival -> !Objects.equals(
                                rival.params().get(name), first.params().get(name))))
                .toList();
        boolean shares = varied.size() == 1
                && first.settings().profilers().isEmpty()
                && group.stream()
                        .allMatch(rival -> rival.benchmark().equals(first.benchmark())
                                && rival.settings().equals(first.settings())
                                && needs.sharesAFork(varied.get(0), rival.params()));
        return shares ? varied.get(0) : null;
    }
}
