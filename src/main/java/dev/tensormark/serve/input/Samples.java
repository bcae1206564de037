package dev.tensormark.serve.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.settings.Sizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file whose first axis counts samples.
 *
 * @param rows whether a sample is one row of the input's first axis, and not the whole input
 */
public record Samples(NpyFile file, boolean rows) implements Fill {
    public static final int MAX_COUNT = 100_000;

    static Samples of(NpyFile file, Port input) {
        List<Long> sizes = file.shape().sizes();
        if (sizes.isEmpty() || sizes.get(0) == 0 || sizes.get(0) > MAX_COUNT) {
            throw new BadInputException(file.file() + " has the shape " + Sizes.spell(file.shape())
                    + ". With each:, its first axis must count 1 to " + MAX_COUNT + " samples.");
        }
        return new Samples(file, input.axes() != null && input.axes().size() == sizes.size());
    }

    int count() {
        return file.shape().sizes().get(0).intValue();
    }

    Shape sampleShape() {
        return new Shape(file.shape().sizes().subList(1, file.shape().sizes().size()));
    }

    public int calls(Shape input, boolean streaming) {
        return calls(count(), inACall(input), streaming);
    }

    /** Every sample is used. In a stream, every row goes through them all in their order, each from a start of its own. */
    public static int calls(int count, int rows, boolean streaming) {
        return streaming ? count : (count - 1) / rows + 1;
    }

    /** The sample that a row gets in a call. */
    public static int at(int call, int row, int count, int rows) {
        return (int) ((call + (long) row * calls(count, rows, false)) % count);
    }

    @Override
    public List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
        Tensor all = file.make(type, file.shape(), seed, streaming).get(0);
        int bytes = all.memory().capacity() / count();

        List<Tensor> calls = new ArrayList<>();
        for (int call = 0; call < calls(shape, streaming); call++) {
            Tensor tensor = Tensor.allocate(type, shape);
            for (int row = 0; row < inACall(shape); row++) {
                tensor.memory().put(row * bytes, all.memory(), at(call, row, count(), inACall(shape)) * bytes, bytes);
            }
            calls.add(tensor);
        }
        return calls;
    }

    @Override
    public List<Path> files() {
        return file.files();
    }

    @Override
    public String toString() {
        return "each of " + count() + " " + file;
    }

    private int inACall(Shape input) {
        return rows ? Math.max(1, input.sizes().get(0).intValue()) : 1;
    }
}
