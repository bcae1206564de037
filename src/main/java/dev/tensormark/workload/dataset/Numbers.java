package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.types.pojo.Field;

/** A numeric column as a primitive array, which every tensor library can take. */
final class Numbers {
    private Numbers() {}

    /**
     * A {@code float[]}, {@code int[]} or {@code long[]} for those types, and a {@code double[]} for any other. As in
     * NumPy, a missing value is NaN, and makes a column of whole numbers doubles.
     */
    static Object of(Batch batch, Field field) {
        if (!Columns.isNumber(field)) {
            throw new BadInputException("The column '" + field.getName() + "' holds " + field.getType()
                    + ", which this format cannot take. Select other columns.");
        }
        FieldVector vector = batch.column(field.getName());
        int rows = vector.getValueCount();
        boolean whole = vector.getNullCount() == 0;
        if (vector instanceof Float4Vector floats) {
            float[] values = new float[rows];
            Cells.valuesOf(floats).asFloatBuffer().get(values);
            for (int i = 0; !whole && i < rows; i++) {
                values[i] = vector.isNull(i) ? Float.NaN : values[i];
            }
            return values;
        }
        if (whole && vector instanceof IntVector ints) {
            int[] values = new int[rows];
            Cells.valuesOf(ints).asIntBuffer().get(values);
            return values;
        }
        if (whole && vector instanceof BigIntVector longs) {
            long[] values = new long[rows];
            Cells.valuesOf(longs).asLongBuffer().get(values);
            return values;
        }
        return Arrays.stream(Cells.decode(vector, batch.dictionaries()))
                .mapToDouble(value -> value instanceof Number number ? number.doubleValue() : Double.NaN)
                .toArray();
    }

    /** Passes the column to the function for its type of array. */
    static <T> T convert(
            Batch batch,
            Field field,
            Function<float[], T> floats,
            Function<double[], T> doubles,
            Function<int[], T> ints,
            Function<long[], T> longs) {
        Object array = of(batch, field);
        if (array instanceof float[] values) {
            return floats.apply(values);
        }
        if (array instanceof double[] values) {
            return doubles.apply(values);
        }
        return array instanceof int[] values ? ints.apply(values) : longs.apply((long[]) array);
    }

    static <T> Map<String, T> byName(Batch batch, Function<Field, T> convert) {
        Map<String, T> converted = new LinkedHashMap<>();
        batch.fields().forEach(field -> converted.put(field.getName(), convert.apply(field)));
        return converted;
    }
}
