package dev.tensormark.workload.dataset;

import org.apache.arrow.vector.types.pojo.Field;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** A batch's text and number columns as a Tablesaw table, where Python has a pandas data frame. */
public final class TableFormat {
    private TableFormat() {}

    /** A copy, which outlives the batch. */
    public static Table of(Batch batch) {
        Table table = Table.create();
        batch.fields().forEach(field -> table.addColumns(column(batch, field)));
        return table;
    }

    private static Column<?> column(Batch batch, Field field) {
        String name = field.getName();
        if (batch.isText(name)) {
            return StringColumn.create(name, batch.strings(name));
        }
        return Numbers.<Column<?>>convert(
                batch,
                field,
                values -> FloatColumn.create(name, values),
                values -> DoubleColumn.create(name, values),
                values -> IntColumn.create(name, values),
                values -> LongColumn.create(name, values));
    }
}
