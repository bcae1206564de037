package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Finding columns by name, and changed copies of lists that have an entry for each. */
final class Columns {
    private Columns() {}

    /**
     * Finds a column by its name.
     *
     * @throws BadInputException if there is no such column
     */
    static int indexOf(List<Field> fields, String name) {
        int index = placeFor(fields, name);
        if (index == fields.size()) {
            throw unknown(fields, name);
        }
        return index;
    }

    static BadInputException unknown(List<Field> fields, String name) {
        return new BadInputException(Values.unknown(
                "column", name, fields.stream().map(Field::getName).toList()));
    }

    /** The column's index, or the one after the last. */
    static int placeFor(List<Field> fields, String name) {
        int index = 0;
        while (index < fields.size() && !name.equals(fields.get(index).getName())) {
            index++;
        }
        return index;
    }

    static <T> List<T> with(List<T> list, int index, T entry) {
        List<T> changed = new ArrayList<>(list);
        if (index < list.size()) {
            changed.set(index, entry);
        } else {
            changed.add(entry);
        }
        return changed;
    }

    static <T> List<T> without(List<T> list, int index) {
        List<T> changed = new ArrayList<>(list);
        changed.remove(index);
        return changed;
    }

    static boolean isText(ArrowType type) {
        return type instanceof ArrowType.Utf8
                || type instanceof ArrowType.LargeUtf8
                || type instanceof ArrowType.Utf8View;
    }

    static boolean isNumber(Field field) {
        return field.getDictionary() == null
                && (field.getType() instanceof ArrowType.Int || field.getType() instanceof ArrowType.FloatingPoint);
    }
}
