package dev.tensormark.workload.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/** Turns a column into Java values, and back. */
final class Cells {
    /** The Java types that can be written, and the column that each gets. */
    private static final Map<Class<?>, ArrowType> TYPES = Map.of(
            String.class, ArrowType.Utf8.INSTANCE,
            Boolean.class, ArrowType.Bool.INSTANCE,
            Float.class, Types.MinorType.FLOAT4.getType(),
            Double.class, Types.MinorType.FLOAT8.getType(),
            Byte.class, Types.MinorType.TINYINT.getType(),
            Short.class, Types.MinorType.SMALLINT.getType(),
            Integer.class, Types.MinorType.INT.getType(),
            Long.class, Types.MinorType.BIGINT.getType());

    private static final int WINDOW_BYTES = 4096;

    private Cells() {}

    static Field fieldFor(String name, Class<?> type) {
        ArrowType arrowType = TYPES.get(type);
        if (arrowType == null) {
            throw new BadInputException("A row's '" + name + "' cannot be set to a " + type.getSimpleName()
                    + ". Rows take text, booleans and numbers; map by batch for other types.");
        }
        return Field.nullable(name, arrowType);
    }

    static boolean holds(Field field, Class<?> type) {
        return field.getDictionary() == null
                && (type == String.class
                        ? Columns.isText(field.getType())
                        : field.getType().equals(TYPES.get(type)));
    }

    static boolean isWritable(Field field) {
        return TYPES.keySet().stream().anyMatch(type -> holds(field, type));
    }

    static @Nullable Object[] decode(FieldVector vector, DictionaryProvider dictionaries) {
        if (isPackedText(vector)) {
            return strings(vector);
        }
        @Nullable Object[] values = new Object[vector.getValueCount()];
        IntFunction<@Nullable Object> reader = readerOf(vector, dictionaries);
        for (int i = 0; i < values.length; i++) {
            values[i] = reader.apply(i);
        }
        return values;
    }

    static @Nullable String[] strings(FieldVector vector, DictionaryProvider dictionaries) {
        @Nullable Object[] values = decode(vector, dictionaries);
        return values instanceof String[] strings ? strings : Arrays.copyOf(values, values.length, String[].class);
    }

    /** Fills an empty vector of a {@linkplain #isWritable writable} type. */
    static void encode(IntFunction<@Nullable Object> values, int rows, FieldVector vector) {
        vector.setInitialCapacity(rows);
        vector.allocateNew();
        for (int i = 0; i < rows; i++) {
            Object value = values.apply(i);
            if (value instanceof String text) {
                ((VariableWidthFieldVector) vector).setSafe(i, text.getBytes(UTF_8));
            } else if (value instanceof Float number) {
                ((Float4Vector) vector).set(i, number);
            } else if (value instanceof Double number) {
                ((Float8Vector) vector).set(i, number);
            } else if (value instanceof Number whole) {
                ((BaseIntVector) vector).setWithPossibleTruncate(i, whole.longValue());
            } else if (value instanceof Boolean flag) {
                ((BitVector) vector).set(i, flag ? 1 : 0);
            }
        }
        vector.setValueCount(rows);
    }

    /** Whether the column is UTF-8 in one piece, with offsets of either width. */
    static boolean isPackedText(FieldVector vector) {
        return vector instanceof VarCharVector || vector instanceof LargeVarCharVector;
    }

    /** Where each row of {@linkplain #isPackedText packed text} starts, with one more for the end. */
    static IntToLongFunction offsets(FieldVector text) {
        int rows = text.getValueCount();
        if (rows == 0) {
            return row -> 0;
        }
        return text instanceof LargeVarCharVector
                ? littleEndian(text.getOffsetBuffer(), (rows + 1) * Long.BYTES).asLongBuffer()::get
                : littleEndian(text.getOffsetBuffer(), (rows + 1) * Integer.BYTES)
                        .asIntBuffer()::get;
    }

    /** Fills an empty vector with the first of these numbers. */
    static void fill(UInt8Vector vector, long[] numbers, int count) {
        vector.allocateNew(count);
        littleEndian(vector.getDataBuffer(), count * Long.BYTES).asLongBuffer().put(numbers, 0, count);
        vector.getValidityBuffer().setOne(0L, (count + 7L) / Byte.SIZE);
        vector.setValueCount(count);
    }

    /** The bytes of the column's values, without a copy. */
    static ByteBuffer valuesOf(BaseFixedWidthVector vector) {
        return littleEndian(vector.getDataBuffer(), vector.getValueCount() * vector.getTypeWidth());
    }

    static ByteBuffer littleEndian(ArrowBuf buffer, int bytes) {
        return buffer.nioBuffer(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The usual numbers are read from their buffers, since Arrow's getters check several things for each value. */
    private static IntFunction<@Nullable Object> readerOf(FieldVector vector, DictionaryProvider dictionaries) {
        if (!(vector instanceof BaseFixedWidthVector fixed) || fixed.getField().getDictionary() != null) {
            return index -> value(vector, index, dictionaries);
        }
        ByteBuffer bytes = valuesOf(fixed);
        IntFunction<@Nullable Object> reader = switch (fixed.getMinorType()) {
            case FLOAT4 -> bytes.asFloatBuffer()::get;
            case FLOAT8 -> bytes.asDoubleBuffer()::get;
            case INT -> bytes.asIntBuffer()::get;
            case BIGINT -> bytes.asLongBuffer()::get;
            case BIT -> bits(fixed.getDataBuffer(), fixed.getValueCount())::get;
            default -> index -> value(vector, index, dictionaries);
        };
        if (fixed.getNullCount() == 0) {
            return reader;
        }
        BitSet present = bits(fixed.getValidityBuffer(), fixed.getValueCount());
        return index -> present.get(index) ? reader.apply(index) : null;
    }

    private static BitSet bits(ArrowBuf buffer, int count) {
        return BitSet.valueOf(littleEndian(buffer, (count + Byte.SIZE - 1) / Byte.SIZE));
    }

    private static @Nullable Object value(FieldVector vector, int index, DictionaryProvider dictionaries) {
        if (vector.isNull(index)) {
            return null;
        }
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding != null) {
            int code = Math.toIntExact(((BaseIntVector) vector).getValueAsLong(index));
            return value(dictionaries.lookup(encoding.getId()).getVector(), code, dictionaries);
        }
        // Arrow's own objects for these are signed numbers, and the bits of a half.
        if (vector.getField().getType() instanceof ArrowType.Int type && !type.getIsSigned()) {
            return vector instanceof UInt8Vector large
                    ? large.getObjectNoOverflow(index)
                    : (Object) ((BaseIntVector) vector).getValueAsLong(index);
        }
        if (vector instanceof Float2Vector half) {
            return half.getValueAsFloat(index);
        }
        Object value = vector.getObject(index);
        return value instanceof Text text ? text.toString() : value;
    }

    /**
     * Copied in bulk, since each access to an Arrow buffer checks its bounds and its reference count, and through a small
     * window, which stays in the cache.
     */
    private static @Nullable String[] strings(FieldVector text) {
        @Nullable String[] values = new String[text.getValueCount()];
        IntToLongFunction offsets = offsets(text);
        BitSet present = bits(text.getValidityBuffer(), values.length);
        long end = offsets.applyAsLong(values.length);
        byte[] window = {};
        long from = 0;
        long to = -1;
        long next = offsets.applyAsLong(0);
        for (int i = 0; i < values.length; i++) {
            long start = next;
            next = offsets.applyAsLong(i + 1);
            int length = Math.toIntExact(next - start);
            if (next > to) {
                window = length < window.length ? window : new byte[Math.max(length, WINDOW_BYTES)];
                from = start;
                to = Math.min(from + window.length, end);
                text.getDataBuffer().getBytes(from, window, 0, (int) (to - from));
            }
            values[i] = present.get(i) ? new String(window, (int) (start - from), length, UTF_8) : null;
        }
        return values;
    }
}
