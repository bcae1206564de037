package dev.tensormark.workload.dataset;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The columns of some rows of one batch, and where each has its value. Rows that were changed in the same way share a layout, so that a
 * change costs the same however many columns there are.
 */
final class RowLayout {
    final Rows rows;
    final List<Field> fields;
    final List<Place> places;

    /** How many values its rows have had set. */
    private final int slots;

    private final Map<String, Place> byName = new HashMap<>();
    private final Map<Setting, RowLayout> afterSetting = new ConcurrentHashMap<>();
    private final Map<String, RowLayout> afterRemoving = new ConcurrentHashMap<>();

    /** A column of the batch, or else a slot among the values that were set on the row. */
    record Place(boolean inBatch, int index) {}

    private record Setting(String name, Class<?> type) {}

    /** The batch's own columns. */
    RowLayout(Rows rows, List<Field> fields) {
        this(
                rows,
                fields,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> new Place(true, i))
                        .toList(),
                0);
    }

    private RowLayout(Rows rows, List<Field> fields, List<Place> places, int slots) {
        this.rows = rows;
        this.fields = fields;
        this.places = places;
        this.slots = slots;
        for (int i = 0; i < fields.size(); i++) {
            byName.putIfAbsent(fields.get(i).getName(), places.get(i));
        }
    }

    Place place(String name) {
        Place place = byName.get(name);
        if (place == null) {
            throw Columns.unknown(fields, name);
        }
        return place;
    }

    RowLayout with(String name, Class<?> type) {
        return afterSetting.computeIfAbsent(new Setting(name, type), absent -> {
            int column = Columns.placeFor(fields, name);
            boolean exists = column < fields.size();
            boolean sameType = exists && Cells.holds(fields.get(column), type);
            boolean hasSlot = exists && !places.get(column).inBatch;
            if (sameType && hasSlot) {
                return this;
            }
            return new RowLayout(
                    rows,
                    sameType ? fields : Columns.with(fields, column, Cells.fieldFor(name, type)),
                    hasSlot ? places : Columns.with(places, column, new Place(false, slots)),
                    hasSlot ? slots : slots + 1);
        });
    }

    RowLayout without(String name) {
        return afterRemoving.computeIfAbsent(name, absent -> {
            int column = Columns.indexOf(fields, name);
            return new RowLayout(rows, Columns.without(fields, column), Columns.without(places, column), slots);
        });
    }
}
