package dev.tensormark.model.compare;

import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * One output of one call, from the reference and from the model.
 *
 * @param hidden which of a tensor's values are padding, and so no part of the answer; {@link #NO_PADDING} if no mask covers the output
 */
record Pair(Value expected, Value actual, IntPredicate hidden) {
    static final IntPredicate NO_PADDING = index -> false;

    /** Whether the first two axes are a batch of texts and their tokens. */
    boolean hasTokens() {
        return !hidden.equals(NO_PADDING);
    }

    /** Whether each is one tensor, and the two can be compared value by value. */
    boolean isAlike() {
        return expected.isOneTensor()
                && actual.isOneTensor()
                && expected.texts().equals(actual.texts())
                && areAlike(expected.tensor(), actual.tensor());
    }

    static boolean areAlike(Tensor expected, Tensor actual) {
        return expected.type().isFloating() == actual.type().isFloating()
                && squeezed(expected).equals(squeezed(actual));
    }

    /** Engines differ in whether they keep an axis of 1. */
    static List<Long> squeezed(Tensor tensor) {
        return tensor.shape().sizes().stream().filter(size -> size != 1).toList();
    }
}
