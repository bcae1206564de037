package dev.tensormark.serve.graph;

import java.util.List;

/**
 * What one output of a model holds after a call.
 *
 * @param tensors one for a tensor of numbers, one for each element of a sequence, and one with a row for each map
 * @param texts the strings of a tensor of strings, or the keys of the maps
 */
public record Value(List<Tensor> tensors, List<String> texts) {
    public static Value of(Tensor tensor) {
        return new Value(List.of(tensor), List.of());
    }

    /** Whether its numbers are in a single tensor, which is what {@link #tensor} needs. */
    public boolean isOneTensor() {
        return tensors.size() == 1;
    }

    public boolean isText() {
        return tensors.isEmpty() && !texts.isEmpty();
    }

    public Tensor tensor() {
        return tensors.get(0);
    }
}
