package dev.tensormark.gate.explain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One fork's cost by call stack. A stack starts at the benchmark's method, or at that of another thread. */
record Stacks(Map<List<String>, Cost> costs) {
    static Stacks sumOf(List<Stacks> forks) {
        Map<List<String>, Cost> sum = new HashMap<>();
        forks.forEach(fork -> fork.costs.forEach((stack, cost) -> sum.merge(stack, cost, Cost::plus)));
        return new Stacks(sum);
    }

    double total() {
        return costs.values().stream().mapToDouble(Cost::amount).sum();
    }

    Stacks times(double factor) {
        Map<List<String>, Cost> scaled = new HashMap<>(costs);
        scaled.replaceAll((stack, cost) -> cost.times(factor));
        return new Stacks(scaled);
    }

    /** With what they lack of the whole under a name of its own, so that no method is charged for it. */
    Stacks filledTo(double whole, String rest) {
        Cost seen = costs.values().stream().reduce(Cost.ZERO, Cost::plus);
        Map<List<String>, Cost> all = new HashMap<>(costs);
        all.put(List.of(rest), new Cost(Math.max(0, whole - seen.amount()), seen.variance()));
        return new Stacks(all);
    }

    <K> Map<K, Cost> by(Function<List<String>, K> key) {
        Map<K, Cost> sums = new HashMap<>();
        costs.forEach((stack, cost) -> sums.merge(key.apply(stack), cost, Cost::plus));
        return sums;
    }
}
