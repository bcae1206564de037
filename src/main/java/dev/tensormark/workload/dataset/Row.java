package dev.tensormark.workload.dataset;

import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * One row as Java values: text as {@code String}, numbers boxed, and other types as Arrow's vectors give them. It cannot
 * be changed; {@link #with} and {@link #without} return a new row.
 */
public final class Row {
    final List<Field> fields;
    final @Nullable Object[] values;

    Row(List<Field> fields, @Nullable Object[] values) {
        this.fields = fields;
        this.values = values;
    }

    public @Nullable Object get(String name) {
        return values[Columns.indexOf(fields, name)];
    }

    /** Sets or adds a column of text, booleans or numbers. */
    public Row with(String name, Object value) {
        return set(name, value.getClass(), value);
    }

    /** Sets or adds a column of the given type with no value in this row. */
    public Row withNull(String name, Class<?> type) {
        return set(name, type, null);
    }

    public Row without(String name) {
        int index = Columns.indexOf(fields, name);
        return new Row(Columns.without(fields, index), ArrayUtils.remove(values, index));
    }

    private Row set(String name, Class<?> type, @Nullable Object value) {
        int index = Columns.placeFor(fields, name);
        boolean sameType = index < fields.size() && Cells.holds(fields.get(index), type);
        List<Field> changed = sameType ? fields : Columns.with(fields, index, Cells.fieldFor(name, type));
        @Nullable Object[] copy = Arrays.copyOf(values, changed.size());
        copy[index] = value;
        return new Row(changed, copy);
    }
}
