package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A batch for a function of rows. A column is decoded when a row first asks for it, and written anew only if a row changed it. */
final class Rows {
    private final Source source;
    private final long first;
    private final int count;
    private final Batch batch;
    private final RowLayout layout;
    private final AtomicReferenceArray<@Nullable Object @Nullable []> columns;
    private final Map<Integer, SoftReference<@Nullable Object[]>> readAgain = new HashMap<>();
    private boolean batchClosed;

    Rows(Source source, Source.Part part) {
        this.source = source;
        first = part.first();
        batch = part.batch();
        count = batch.rows();
        columns = new AtomicReferenceArray<>(batch.fields().size());
        layout = new RowLayout(this, batch.fields());
        batch.own(this::leaveBatch);
    }

    Row get(int index) {
        return new Row(layout, index);
    }

    @Nullable
    Object[] column(int index) {
        @Nullable Object[] values = columns.get(index);
        return values == null ? decode(index) : values;
    }

    /** The function's rows as a batch, or null if it returned none. */
    @Nullable
    Batch map(Function<Row, @Nullable Row> function) {
        Row[] results = new Row[count];
        int returned = 0;
        for (int i = 0; i < count; i++) {
            Row result = function.apply(get(i));
            if (result != null) {
                results[returned++] = result;
            }
        }
        if (returned == 0) {
            return null;
        }
        if (returned < count) {
            throw sometimesNothing();
        }
        return batchOf(results);
    }

    static BadInputException sometimesNothing() {
        return new BadInputException(
                "The function returned a result for some rows and null for others. To drop rows, use filter.");
    }

    private Batch batchOf(Row[] results) {
        RowLayout usual = results[0].layout;
        Set<RowLayout> layouts = new HashSet<>(Set.of(usual));
        boolean moved = false;
        for (int i = 0; i < count; i++) {
            RowLayout own = results[i].layout;
            moved |= results[i].index != i || own.rows != this;
            if (own != usual && layouts.add(own) && !own.fields.equals(usual.fields)) {
                throw IpcWriter.differentColumns(usual.fields, own.fields);
            }
        }
        List<FieldVector> vectors = new ArrayList<>();
        for (int i = 0; i < usual.fields.size(); i++) {
            int column = i;
            RowLayout.Place place = usual.places.get(column);
            boolean untouched = !moved
                    && place.inBatch()
                    && layouts.stream()
                            .allMatch(other -> other.places.get(column).equals(place));
            vectors.add(untouched ? batch.vectors().get(place.index()) : encode(results, column));
        }
        return batch.of(usual.fields, vectors);
    }

    private FieldVector encode(Row[] results, int column) {
        Field field = results[0].layout.fields.get(column);
        if (!Cells.isWritable(field)) {
            throw new BadInputException(
                    "The function moved a value of '" + field.getName() + "' to another row. Map by batch for that.");
        }
        FieldVector vector = batch.newColumn(field);
        Cells.encode(row -> results[row].value(results[row].layout.places.get(column)), count, vector);
        return vector;
    }

    /** A function may keep a row, or hand it to another thread. Once its batch is closed, the column is read from the file again. */
    private synchronized @Nullable Object[] decode(int index) {
        if (batchClosed) {
            SoftReference<@Nullable Object[]> earlier = readAgain.get(index);
            @Nullable Object[] values = earlier == null ? null : earlier.get();
            if (values == null) {
                values = readFromFile(index);
                readAgain.put(index, new SoftReference<>(values));
            }
            return values;
        }
        @Nullable Object[] values = columns.get(index);
        if (values == null) {
            values = Cells.decode(batch.vectors().get(index), batch.dictionaries());
            columns.set(index, values);
        }
        return values;
    }

    private @Nullable Object[] readFromFile(int index) {
        try (Source open = source.retain();
                Source.Reader reader = open.newReader();
                Scope scope = new Scope()) {
            Batch again = reader.read(first, count, scope).batch();
            return Cells.decode(again.vectors().get(index), again.dictionaries());
        }
    }

    /** Otherwise one row that is kept would hold the values of all the others. */
    private synchronized void leaveBatch() {
        batchClosed = true;
        for (int i = 0; i < columns.length(); i++) {
            columns.setRelease(i, null);
        }
    }
}
