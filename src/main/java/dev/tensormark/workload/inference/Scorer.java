package dev.tensormark.workload.inference;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Puts one number on how well a model's outputs keep what the reference's say. More is better. */
interface Scorer extends AutoCloseable {
    /** Takes one call's outputs by their index. The reference's are empty where it could not be had. */
    void add(Map<Integer, Tensor> reference, Map<Integer, Tensor> candidate);

    /** Empty if nothing was held against a reference. */
    OptionalDouble score();

    @Override
    default void close() {}

    /** For the {@code score} parameter. The outputs that carry state are no answer, and are left out. */
    static Scorer of(String score, List<Port> outputs, Collection<Integer> carried) {
        List<Integer> answers = IntStream.range(0, outputs.size())
                .filter(index -> !carried.contains(index))
                .boxed()
                .toList();
        if (score.equals(Values.AUTO) || score.equals(InferenceCase.TOP_1)) {
            return new TopOne(score.equals(Values.AUTO) || answers.isEmpty() ? -1 : answers.get(0));
        }
        return new ScoringProgram(score, outputs, answers);
    }

    /** The share of rows whose highest class is the reference's, in one output; with -1 for it, no score. Whole numbers are taken as the classes. */
    final class TopOne implements Scorer {
        private final int output;
        private long rows;
        private long agreeing;

        TopOne(int output) {
            this.output = output;
        }

        @Override
        public void add(Map<Integer, Tensor> reference, Map<Integer, Tensor> candidate) {
            Tensor expected = reference.get(output);
            Tensor actual = candidate.get(output);
            if (expected == null || actual == null) {
                return;
            }
            boolean labels = expected.type() == ElementType.INT64
                    || expected.type() == ElementType.INT32
                    || expected.type() == ElementType.BOOL;
            List<Long> sizes = expected.shape().sizes();
            int classes = labels
                    ? 1
                    : sizes.stream()
                            .skip(sizes.size() > 1 ? 1 : 0)
                            .filter(size -> size > 1)
                            .reduce(0L, (earlier, later) -> later)
                            .intValue();
            if (classes == 0) {
                throw new BadInputException(
                        "top1 needs an output with a value for each of several classes, and the first is "
                                + expected.shape() + ". Give --score a command.");
            }
            for (int from = 0; from < expected.size(); from += classes) {
                rows++;
                if (expected.size() == actual.size()
                        && (labels
                                ? expected.get(from) == actual.get(from)
                                : highest(expected, from, classes) == highest(actual, from, classes))) {
                    agreeing++;
                }
            }
        }

        private static int highest(Tensor values, int from, int count) {
            return IntStream.range(from, from + count)
                    .reduce(from, (best, other) -> values.get(other) > values.get(best) ? other : best);
        }

        @Override
        public OptionalDouble score() {
            return rows == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) agreeing / rows);
        }
    }
}
