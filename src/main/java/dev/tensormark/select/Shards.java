package dev.tensormark.select;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** Splits a suite into parts of about equal time. Every shard must come to the same split, so it rests on nothing that was traced or measured. */
public final class Shards {
    private Shards() {}

    /** The cases of one shard, counted from 0, in their order. The longest case goes first to the shard with the least so far. */
    public static <T> List<T> part(List<T> all, Function<T, Duration> expected, int index, int count) {
        List<Integer> order = IntStream.range(0, all.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
        // Dealt in order, two shards would split by the last parameter, and one would get all that a change touches.
        Collections.shuffle(order, new Random(0));
        List<Duration> times = all.stream().map(expected).toList();
        order.sort(Comparator.comparing(times::get).reversed());
        long[] loads = new long[count];
        Set<Integer> own = new TreeSet<>();
        for (int next : order) {
            int least = ArrayUtils.indexOf(loads, NumberUtils.min(loads));
            loads[least] += times.get(next).toMillis();
            if (least == index) {
                own.add(next);
            }
        }
        return own.stream().map(all::get).toList();
    }
}
