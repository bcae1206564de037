package dev.tensormark.serve;

import static java.util.Objects.requireNonNull;

import dev.tensormark.serve.picture.Picture;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One row of a model's inputs, each as a flat array in row-major order. Its length follows from the arrays' sizes. A mask, type ids,
 * position ids and constants may be left out. The values are copied when the request is submitted.
 */
public final class Request {
    final Map<String, Object> values = new LinkedHashMap<>();

    public Request with(String input, float[] row) {
        return put(input, row);
    }

    public Request with(String input, long[] row) {
        return put(input, row);
    }

    public Request with(String input, int[] row) {
        return put(input, row);
    }

    /** For an input of int8, uint8 or booleans. */
    public Request with(String input, byte[] row) {
        return put(input, row);
    }

    /** It is prepared as the settings say, on the thread that submits the request. */
    public Request with(String input, Picture picture) {
        return put(input, picture);
    }

    private Request put(String input, Object row) {
        values.put(input, requireNonNull(row, input));
        return this;
    }
}
