package dev.tensormark.result;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison left aside when it chose its cases by the change.
 *
 * @param notTimed the affected cases for which others stood
 * @param notCovered the new and changed methods that no traced case ran
 */
public record Selected(List<CaseId> notTimed, List<String> notCovered) {
    public Selected {
        notTimed = List.copyOf(notTimed);
        notCovered = List.copyOf(notCovered);
    }

    /** Of all the shards of a comparison, or null if none chose. A method is covered if any of them runs it, as one that did not trace may. */
    static @Nullable Selected ofShards(List<Verdicts> shards) {
        List<Selected> all =
                shards.stream().map(Verdicts::selected).filter(Objects::nonNull).toList();
        if (all.isEmpty()) {
            return null;
        }
        Set<String> notCovered = new TreeSet<>(all.size() < shards.size() ? List.of() : all.get(0).notCovered);
        all.forEach(shard -> notCovered.retainAll(new HashSet<>(shard.notCovered)));
        return new Selected(
                all.stream().flatMap(shard -> shard.notTimed.stream()).toList(), List.copyOf(notCovered));
    }

    public Selected alsoNotTiming(List<CaseId> more) {
        return new Selected(Stream.concat(notTimed.stream(), more.stream()).toList(), notCovered);
    }
}
