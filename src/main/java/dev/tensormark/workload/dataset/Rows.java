package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A batch decoded for a function of rows. */
final class Rows {
    private final Batch batch;
    private final List<Field> fields;
    private final @Nullable Object[][] columns;

    Rows(Batch batch) {
        this.batch = batch;
        fields = batch.fields();
        columns = new Object[fields.size()][];
        Arrays.setAll(columns, i -> Cells.decode(batch.vectors().get(i), batch.dictionaries()));
    }

    Row get(int index) {
        @Nullable Object[] values = new Object[columns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = columns[i][index];
        }
        return new Row(fields, values);
    }

    /** The function's rows as a batch, or null if it returned none. */
    @Nullable
    Batch map(Function<Row, @Nullable Row> function) {
        List<Row> results = new ArrayList<>(batch.rows());
        for (int i = 0, rows = batch.rows(); i < rows; i++) {
            Row result = function.apply(get(i));
            if (result != null) {
                results.add(result);
            }
        }
        if (results.isEmpty()) {
            return null;
        }
        if (results.size() < batch.rows()) {
            throw sometimesNothing();
        }
        List<Field> layout = results.get(0).fields;
        for (Row row : results) {
            if (row.fields != layout && !row.fields.equals(layout)) {
                throw IpcWriter.differentColumns(layout, row.fields);
            }
        }
        return batch.of(
                layout,
                IntStream.range(0, layout.size())
                        .mapToObj(column -> encode(results, column))
                        .toList());
    }

    static BadInputException sometimesNothing() {
        return new BadInputException(
                "The function returned a result for some rows and null for others. To drop rows, use filter.");
    }

    private FieldVector encode(List<Row> results, int column) {
        Field field = results.get(0).fields.get(column);
        if (Cells.isWritable(field)) {
            FieldVector vector = batch.newColumn(field);
            Cells.encode(row -> results.get(row).values[column], results.size(), vector);
            return vector;
        }
        // A row cannot set a value of this type, so the source's column still holds them all.
        int source = Columns.indexOf(fields, field.getName());
        if (IntStream.range(0, results.size())
                .anyMatch(row -> results.get(row).values[column] != columns[source][row])) {
            throw new BadInputException(
                    "The function moved a value of '" + field.getName() + "' to another row. Map by batch for that.");
        }
        return batch.vectors().get(source);
    }
}
