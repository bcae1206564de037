package dev.tensormark.model.sample;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Samples;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input's values for each call, made from a recording. The first few stay in memory, for the timed calls. All later ones
 * share one buffer, and each holds until the next is asked for.
 */
final class RecordedCalls extends AbstractList<Tensor> implements AutoCloseable {
    private static final int RESIDENT_BYTES = 32 << 20;
    private static final int MOST_RESIDENT = 1000;

    private final Recording.Reader reader;
    private final int count;
    private final int rows;
    private final int size;
    private final List<Tensor> resident = new ArrayList<>();
    private @Nullable Tensor shared;

    RecordedCalls(Recording recording, ElementType type, Shape shape, boolean streaming) {
        rows = recording.rows("", type, shape);
        count = recording.count(shape);
        size = Samples.calls(count, rows, streaming);
        reader = recording.open(shape);
        int most = Math.min(MOST_RESIDENT, RESIDENT_BYTES / Tensor.bytesOf(type, shape));
        try {
            do {
                resident.add(fill(resident.size(), Tensor.allocate(type, shape)));
            } while (resident.size() < Math.min(size, most));
        } catch (RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    public List<Tensor> resident() {
        return resident;
    }

    @Override
    public Tensor get(int call) {
        if (call < resident.size()) {
            return resident.get(call);
        }
        if (shared == null) {
            shared = Tensor.allocate(resident.get(0).type(), resident.get(0).shape());
        }
        return fill(call, shared);
    }

    @Override
    public int size() {
        return size;
    }

    private Tensor fill(int call, Tensor tensor) {
        int values = tensor.size() / rows;
        for (int row = 0; row < rows; row++) {
            reader.read(Samples.at(call, row, count, rows), tensor.view(row * values, Shape.of(values)));
        }
        return tensor;
    }

    @Override
    public void close() {
        reader.close();
    }
}
