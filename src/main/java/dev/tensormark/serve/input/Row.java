package dev.tensormark.serve.input;

import dev.tensormark.serve.graph.Tensor;
import java.util.List;

/**
 * One request's part of a call.
 *
 * @param length in tokens or frames
 * @param values for each input of the model, with no padding
 */
public record Row(int length, List<Tensor> values) {}
