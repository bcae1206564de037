package dev.tensormark.workload.dataset;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row as Java values: text as {@code String}, numbers boxed, and other types as Arrow's vectors give them. It cannot
 * be changed; {@link #with} and {@link #without} return a new row. A column is decoded when it is first asked for, so read a row
 * before its dataset is closed.
 */
public final class Row {
    private static final @Nullable Object[] NOTHING_SET = {};

    final RowLayout layout;

    /** Its place in the batch that it came from. */
    final int index;

    private final @Nullable Object[] set;

    Row(RowLayout layout, int index) {
        this(layout, index, NOTHING_SET);
    }

    private Row(RowLayout layout, int index, @Nullable Object[] set) {
        this.layout = layout;
        this.index = index;
        this.set = set;
    }

    public @Nullable Object get(String name) {
        return value(layout.place(name));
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
        return new Row(layout.without(name), index, set);
    }

    @Nullable
    Object value(RowLayout.Place place) {
        return place.inBatch() ? layout.rows.column(place.index())[index] : set[place.index()];
    }

    private Row set(String name, Class<?> type, @Nullable Object value) {
        RowLayout changed = layout.with(name, type);
        int slot = changed.place(name).index();
        @Nullable Object[] copy = Arrays.copyOf(set, Math.max(set.length, slot + 1));
        copy[slot] = value;
        return new Row(changed, index, copy);
    }
}
