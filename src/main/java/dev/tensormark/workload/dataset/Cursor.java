package dev.tensormark.workload.dataset;

import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Reads any rows of a file as one batch, without a copy where they lie together. It serves one thread at a time. */
final class Cursor implements AutoCloseable {
    private final ArrowFile file;

    /** Arrow's slice of a string or binary view leaves stray bytes in it, which other readers refuse. */
    private final boolean hasViews;

    private final Scope lastScope = new Scope();
    private @Nullable Batch last;
    private int lastNumber;

    Cursor(ArrowFile file) {
        this.file = file;
        hasViews = anyView(file.schema().getFields());
    }

    Batch read(long first, int rows, Scope owner) {
        int number = file.index().batchOf(first);
        IpcIndex.Entry entry = file.index().batches().get(number);
        if (first == entry.firstRow() && rows == entry.rows()) {
            return file.load(number, owner);
        }
        if (hasViews || first + rows > entry.firstRow() + entry.rows()) {
            return gather(LongStream.range(first, first + rows).toArray(), owner);
        }
        Batch slice = file.newBatch(owner);
        List<FieldVector> whole = stored(number).vectors();
        for (int i = 0; i < whole.size(); i++) {
            whole.get(i)
                    .makeTransferPair(slice.vectors().get(i))
                    .splitAndTransfer((int) (first - entry.firstRow()), rows);
        }
        return slice;
    }

    /** The rows with these numbers, which rise. */
    Batch read(long[] rows, Scope owner) {
        return rows[rows.length - 1] - rows[0] == rows.length - 1
                ? read(rows[0], rows.length, owner)
                : gather(rows, owner);
    }

    @Override
    public void close() {
        last = null;
        lastScope.close();
    }

    private Batch gather(long[] rows, Scope owner) {
        Batch batch = file.newBatch(owner);
        for (FieldVector vector : batch.vectors()) {
            // Arrow would reserve and clear room for 4,000 rows. A nested vector's items cannot be told from its rows.
            if (vector.getChildrenFromFields().isEmpty()) {
                vector.setInitialCapacity(rows.length);
            }
            vector.allocateNew();
        }
        for (int done = 0; done < rows.length; ) {
            int number = file.index().batchOf(rows[done]);
            IpcIndex.Entry entry = file.index().batches().get(number);
            Runs within = new Runs();
            for (int i = done; i < rows.length && rows[i] < entry.firstRow() + entry.rows(); i++) {
                within.add(rows[i] - entry.firstRow(), rows[i] - entry.firstRow() + 1);
            }
            List<FieldVector> sources = stored(number).vectors();
            for (int i = 0; i < sources.size(); i++) {
                VectorCopy.append(sources.get(i), within, batch.vectors().get(i), done);
            }
            done += within.rows();
        }
        batch.vectors().forEach(vector -> vector.setValueCount(rows.length));
        return batch;
    }

    /** Keeps the last record batch loaded, since the next rows are most often in it too. */
    private Batch stored(int number) {
        if (last == null || number != lastNumber) {
            close();
            last = file.load(number, lastScope);
            lastNumber = number;
        }
        return last;
    }

    private static boolean anyView(List<Field> fields) {
        return fields.stream()
                .anyMatch(field -> field.getType() instanceof ArrowType.Utf8View
                        || field.getType() instanceof ArrowType.BinaryView
                        || anyView(field.getChildren()));
    }
}
