package corpus;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Builds sorted sets. With the change {@code inlining}, the sort has met other comparators before, so its calls of this one stay calls. */
public class GuavaSort extends Dialled {
    private final Comparator<Integer> order = (a, b) -> Integer.compare(a, b);
    private List<Integer> numbers;

    @Override
    int prepare() {
        numbers = new Random(1).ints(2000, 0, 100_000).boxed().toList();
        List<Comparator<Integer>> others =
                List.of((a, b) -> b - a, (a, b) -> (a ^ 1) - (b ^ 1), (a, b) -> (a ^ 2) - (b ^ 2));
        for (int i = 0; i < 300; i++) {
            ImmutableSortedSet.copyOf(change.equals("inlining") ? others.get(i % others.size()) : order, numbers);
        }
        return Set.copyOf(numbers).size();
    }

    @Override
    int work() {
        return ImmutableSortedSet.copyOf(order, numbers).size();
    }

    @Override
    int editedWork() {
        Iterable<Integer> all = numbers;
        ImmutableSortedSet<Integer> sorted = ImmutableSortedSet.copyOf(order, all);
        return sorted.size();
    }
}
