package dev.tensormark.gate.explain;

import dev.tensormark.result.Explanation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Variance;

/** The profiles of both sides, pair by pair. Costs are shares of the whole cost of the pair's base side. */
record Difference(List<Stacks> base, List<Stacks> next) {
    private static final int MOST_CAUSES = 20;
    private static final int MOST_FRAMES = 800;
    private static final double SMALLEST_CAUSE = 0.005;
    private static final double SMALLEST_FRAME = 0.003;

    /** Among a few hundred methods, sampling seldom moves one by so many of its standard errors. */
    private static final double BEYOND_SAMPLING = 3.5;

    /** Each JVM inlines in its own way, so the pairs must agree too. */
    private static final double BEYOND_FORKS = 2.5;

    /** Those owners whose cost grew beyond doubt, with costs in a unit of which the base side's whole is so many. */
    List<Explanation.Cause> causes(Function<List<String>, String> owner, double whole, String unit) {
        List<Map<String, Cost>> before =
                base.stream().map(fork -> fork.by(owner)).toList();
        List<Map<String, Cost>> after =
                next.stream().map(fork -> fork.by(owner)).toList();
        List<Explanation.Cause> causes = new ArrayList<>();
        for (String name :
                after.stream().flatMap(fork -> fork.keySet().stream()).collect(Collectors.toCollection(TreeSet::new))) {
            Cost was = mean(before, name);
            Cost is = mean(after, name);
            double[] growths = IntStream.range(0, before.size())
                    .mapToDouble(i -> after.get(i).getOrDefault(name, Cost.ZERO).amount()
                            - before.get(i).getOrDefault(name, Cost.ZERO).amount())
                    .toArray();
            double noise = Math.max(
                    BEYOND_SAMPLING * Math.sqrt(was.variance() + is.variance()),
                    BEYOND_FORKS * Math.sqrt(Variance.of(growths).getAsDouble() / growths.length));
            if (is.amount() - was.amount() > Math.max(SMALLEST_CAUSE, noise)) {
                causes.add(new Explanation.Cause(name, brief(whole * was.amount()), brief(whole * is.amount()), unit));
            }
        }
        return causes.stream()
                .sorted(Comparator.comparingDouble(Explanation.Cause::growth).reversed())
                .limit(MOST_CAUSES)
                .toList();
    }

    /** The call tree without its smallest frames. */
    List<Explanation.Frame> frames() {
        Node root = new Node();
        Stacks.sumOf(base).costs().forEach((stack, cost) -> root.add(stack, cost.amount() / base.size(), 0));
        Stacks.sumOf(next).costs().forEach((stack, cost) -> root.add(stack, 0, cost.amount() / next.size()));
        for (double least = SMALLEST_FRAME; ; least *= 2) {
            List<Explanation.Frame> frames = new ArrayList<>();
            root.list("all", 0, least, frames);
            if (frames.size() <= MOST_FRAMES) {
                return frames;
            }
        }
    }

    private static Cost mean(List<Map<String, Cost>> forks, String name) {
        return forks.stream()
                .map(fork -> fork.getOrDefault(name, Cost.ZERO))
                .reduce(Cost.ZERO, Cost::plus)
                .times(1.0 / forks.size());
    }

    private static double brief(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(4)).doubleValue();
    }

    private static final class Node {
        private final Map<String, Node> callees = new TreeMap<>();
        private double base;
        private double next;

        void add(List<String> stack, double toBase, double toNext) {
            Node node = this;
            for (int i = 0; i <= stack.size(); i++) {
                node.base += toBase;
                node.next += toNext;
                node = i < stack.size() ? node.callees.computeIfAbsent(stack.get(i), unseen -> new Node()) : node;
            }
        }

        void list(String name, int depth, double least, List<Explanation.Frame> frames) {
            if (next >= least) {
                frames.add(new Explanation.Frame(depth, name, brief(base), brief(next)));
                callees.forEach((callee, node) -> node.list(callee, depth + 1, least, frames));
            }
        }
    }
}
