package dev.tensormark.serve;

import dev.tensormark.serve.graph.Tensor;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** One request's outputs, with the shapes that a call of that request alone would give. It is the caller's to keep. */
public final class Response {
    private final List<String> names;
    private final @Nullable Tensor[] outputs;
    private final int[] tokens;

    /** @param tokens the places of the request's tokens that its mask keeps */
    Response(List<String> names, @Nullable Tensor[] outputs, int[] tokens) {
        this.names = names;
        this.outputs = outputs;
        this.tokens = tokens;
    }

    public long[] shape(String output) {
        return window(output).tensor().shape().toArray();
    }

    /** Read-only, in native byte order and row-major. */
    public ByteBuffer bytes(String output) {
        return window(output).bytes();
    }

    public FloatBuffer floats(String output) {
        return window(output).asFloats();
    }

    public LongBuffer longs(String output) {
        return window(output).asLongs();
    }

    public IntBuffer ints(String output) {
        return window(output).asInts();
    }

    /**
     * The first output as one vector of length 1. An output that the model has pooled already is only scaled.
     *
     * @throws IllegalArgumentException if it is neither one vector nor one for each token
     */
    public float[] embedding(Pooling pooling) {
        Tensor output = window(names.get(0)).tensor();
        List<Long> sizes = output.shape().sizes();
        boolean pooled = sizes.size() == 2 && sizes.get(0) == 1;
        boolean byToken = sizes.size() == 3 && IntStream.of(tokens).allMatch(token -> token < sizes.get(1));
        if (!output.type().isFloating() || !(pooled || byToken)) {
            throw new IllegalArgumentException("The output '" + names.get(0) + "' is " + output.type() + " of "
                    + output.shape() + ", which is no embedding. Read the outputs by name.");
        }
        double[] sum = new double[sizes.get(sizes.size() - 1).intValue()];
        int[] used = pooled ? new int[] {0} : pooling == Pooling.FIRST ? ArrayUtils.subarray(tokens, 0, 1) : tokens;
        for (int token : used) {
            for (int i = 0; i < sum.length; i++) {
                sum[i] += output.get(token * sum.length + i);
            }
        }
        double norm = Math.sqrt(DoubleStream.of(sum).map(value -> value * value).sum());
        float[] embedding = new float[sum.length];
        for (int i = 0; i < sum.length; i++) {
            embedding[i] = (float) (norm == 0 ? 0 : sum[i] / norm);
        }
        return embedding;
    }

    /** The largest distance of an output from the other's, as a share of the other's size. Infinite if their shapes differ. */
    double distanceFrom(Response other) {
        double worst = 0;
        for (int index = 0; index < outputs.length; index++) {
            Tensor own = outputs[index];
            Tensor wanted = other.outputs[index];
            if (own != null && wanted != null) {
                worst = Math.max(worst, distance(own, wanted));
            }
        }
        return worst;
    }

    boolean hasAFiniteValue() {
        return Stream.of(outputs)
                .anyMatch(output -> output != null
                        && IntStream.range(0, output.size()).anyMatch(i -> Double.isFinite(output.get(i))));
    }

    private static double distance(Tensor own, Tensor wanted) {
        if (!own.shape().equals(wanted.shape())) {
            return Double.POSITIVE_INFINITY;
        }
        double error = 0;
        double size = 0;
        for (int i = 0; i < own.size(); i++) {
            error += Double.compare(own.get(i), wanted.get(i)) == 0 ? 0 : Math.pow(own.get(i) - wanted.get(i), 2);
            size += Double.isFinite(wanted.get(i)) ? Math.pow(wanted.get(i), 2) : 0;
        }
        return error == 0 ? 0 : Math.sqrt(error / size);
    }

    private Window window(String name) {
        Tensor values = outputs[Model.indexOfOutput(name, names)];
        if (values == null) {
            throw new IllegalStateException("The output '" + name + "' is no tensor of numbers.");
        }
        return Window.of(name, values, true);
    }
}
