package dev.tensormark.serve;

import dev.tensormark.common.Shape;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.Row;
import dev.tensormark.serve.input.RowMaker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the rows of several requests in one call of one model, and gives each its own part of the outputs. It owns the model. */
final class BatchRunner implements AutoCloseable {
    private final Model model;
    private final RowMaker rows;
    private final InputPlan plan;
    private final List<Port> ports;

    BatchRunner(Model model, Loader loader, RowMaker rows) {
        this.model = model;
        this.rows = rows;
        plan = loader.plan();
        ports = loader.model().outputs();
    }

    /** @throws WorkloadException if the engine fails, or an output cannot be divided among the rows */
    List<Response> run(List<Row> batch) {
        int length = batch.stream().mapToInt(Row::length).max().orElseThrow();
        model.inputs.fit(batch.size(), length);
        rows.stack(batch, model.inputs.tensors());
        model.run();
        int rowsRun = plan.inputs().stream().anyMatch(input -> input.batch().varies()) ? batch.size() : plan.batch();
        List<Response> responses = new ArrayList<>();
        for (Row row : batch) {
            @Nullable Tensor[] parts = new Tensor[ports.size()];
            for (int index = 0; index < parts.length; index++) {
                Tensor output = model.session.output(index);
                if (output != null) {
                    Shape shape =
                            rowsRun == 1 ? output.shape() : shapeOfARow(ports.get(index), output, rowsRun, length, row);
                    parts[index] = Tensor.onHeap(output.type(), shape);
                    int start = responses.size() * (output.memory().capacity() / rowsRun);
                    parts[index]
                            .memory()
                            .put(
                                    0,
                                    output.memory(),
                                    start,
                                    parts[index].memory().capacity());
                }
            }
            responses.add(new Response(model.outputNames(), parts, rows.realTokens(row)));
        }
        return responses;
    }

    /** Without the padding, where the output has a value for each token. */
    private Shape shapeOfARow(Port port, Tensor output, int rowsRun, int paddedLength, Row row) {
        long[] sizes = output.shape().toArray();
        if (sizes.length == 0 || sizes[0] != rowsRun) {
            throw new WorkloadException("The output '" + port.name() + "' is " + output.shape() + " for a batch of "
                    + rowsRun + ", so it cannot be divided among requests. Use batch 1.");
        }
        sizes[0] = 1;
        if (sizes.length > 1 && sizes[1] == paddedLength && rows.lengthVaries() && hasTokens(port, sizes.length)) {
            sizes[1] = row.length();
        }
        return Shape.of(sizes);
    }

    /** Equal sizes can be chance, as with 384 tokens and an embedding of 384. An axis of tokens is not declared with a size. */
    private boolean hasTokens(Port output, int rank) {
        List<Port.Axis> axes = output.axes();
        if (axes == null || axes.size() != rank) {
            return rank > 2;
        }
        Port.Axis second = axes.get(1);
        return second.isFree() && (rank > 2 || second.soundsLikeLength());
    }

    @Override
    public void close() {
        model.close();
    }
}
