package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.arrow.schema.SchemaConverter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Parquet's columns and values as Arrow's. A map becomes a list of its keys and values. */
final class ParquetColumns {
    private ParquetColumns() {}

    static Field fieldFor(Type column) {
        return column.isRepetition(Type.Repetition.REPEATED)
                ? listOf(column.getName(), valueField(column))
                : valueField(column);
    }

    /** Each of the group's fields into the vector at its place. */
    static void copy(Group group, List<FieldVector> vectors, int row) {
        for (int field = 0; field < vectors.size(); field++) {
            if (group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
                copyList(group, field, false, (ListVector) vectors.get(field), row);
            } else {
                copyIfPresent(group, field, vectors.get(field), row);
            }
        }
    }

    private static Field valueField(Type column) {
        if (column.isPrimitive()) {
            return Field.nullable(column.getName(), typeOf(column.asPrimitiveType()));
        }
        GroupType group = column.asGroupType();
        if (isList(group)) {
            Type repeated = group.getType(0);
            return listOf(
                    group.getName(),
                    valueField(wrapsItsItem(group) ? repeated.asGroupType().getType(0) : repeated));
        }
        return new Field(
                group.getName(),
                FieldType.nullable(ArrowType.Struct.INSTANCE),
                group.getFields().stream().map(ParquetColumns::fieldFor).toList());
    }

    /** The converter is older than the first two types, and than UUIDs, which are read as plain bytes. */
    private static ArrowType typeOf(PrimitiveType leaf) {
        LogicalTypeAnnotation meaning = leaf.getLogicalTypeAnnotation();
        if (LogicalTypeAnnotation.unknownType().equals(meaning)) {
            return ArrowType.Null.INSTANCE;
        }
        if (LogicalTypeAnnotation.float16Type().equals(meaning)) {
            return Types.MinorType.FLOAT2.getType();
        }
        boolean known = !(meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation);
        Type single = new PrimitiveType(
                        Type.Repetition.OPTIONAL, leaf.getPrimitiveTypeName(), leaf.getTypeLength(), leaf.getName())
                .withLogicalTypeAnnotation(known ? meaning : null);
        try {
            return new SchemaConverter(true)
                    .fromParquet(new MessageType("", single))
                    .getArrowSchema()
                    .getFields()
                    .get(0)
                    .getType();
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw unsupported(leaf.getName(), String.valueOf(meaning));
        }
    }

    private static Field listOf(String name, Field item) {
        return new Field(
                name,
                FieldType.nullable(ArrowType.List.INSTANCE),
                List.of(new Field("item", item.getFieldType(), item.getChildren())));
    }

    private static boolean isList(GroupType group) {
        return group.getLogicalTypeAnnotation() != null
                && group.getFieldCount() == 1
                && group.getType(0).isRepetition(Type.Repetition.REPEATED);
    }

    /** Today's writers put each item in a group of its own, so that it can be null. */
    private static boolean wrapsItsItem(GroupType list) {
        return !list.getType(0).isPrimitive() && list.getType(0).asGroupType().getFieldCount() == 1;
    }

    private static void copyList(Group owner, int field, boolean wrapped, ListVector list, int row) {
        int start = list.startNewValue(row);
        int count = owner.getFieldRepetitionCount(field);
        for (int i = 0; i < count; i++) {
            if (wrapped) {
                copyIfPresent(owner.getGroup(field, i), 0, list.getDataVector(), start + i);
            } else {
                copyValue(owner, field, i, list.getDataVector(), start + i);
            }
        }
        list.endValue(row, count);
    }

    private static void copyIfPresent(Group owner, int field, FieldVector vector, int row) {
        if (owner.getFieldRepetitionCount(field) > 0) {
            copyValue(owner, field, 0, vector, row);
        }
    }

    private static void copyValue(Group owner, int field, int index, FieldVector vector, int row) {
        if (vector instanceof ListVector list) {
            Group items = owner.getGroup(field, index);
            copyList(items, 0, wrapsItsItem(items.getType()), list, row);
        } else if (vector instanceof StructVector struct) {
            struct.setIndexDefined(row);
            copy(owner.getGroup(field, index), struct.getChildrenFromFields(), row);
        } else {
            switch (owner.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> ((BitVector) vector).setSafe(row, owner.getBoolean(field, index) ? 1 : 0);
                case FLOAT -> ((Float4Vector) vector).setSafe(row, owner.getFloat(field, index));
                case DOUBLE -> ((Float8Vector) vector).setSafe(row, owner.getDouble(field, index));
                case INT32 -> setWhole(vector, row, owner.getInteger(field, index));
                case INT64 -> setWhole(vector, row, owner.getLong(field, index));
                case INT96 ->
                    setWhole(
                            vector,
                            row,
                            nanosOf(owner.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN)));
                case BINARY, FIXED_LEN_BYTE_ARRAY ->
                    setBytes(vector, row, owner.getBinary(field, index).getBytes());
            }
        }
    }

    /** Spark's old timestamps are the nanoseconds of a day, and then its Julian number. */
    private static long nanosOf(ByteBuffer time) {
        return time.getLong()
                + TimeUnit.DAYS.toNanos(LocalDate.EPOCH
                        .with(JulianFields.JULIAN_DAY, time.getInt())
                        .toEpochDay());
    }

    private static void setWhole(FieldVector vector, int row, long value) {
        if (vector instanceof BaseIntVector numbers) {
            numbers.setWithPossibleTruncate(row, value);
        } else if (vector instanceof TimeStampVector times) {
            times.setSafe(row, value);
        } else if (vector instanceof DateDayVector days) {
            days.setSafe(row, (int) value);
        } else if (vector instanceof TimeMilliVector times) {
            times.setSafe(row, (int) value);
        } else if (vector instanceof TimeMicroVector times) {
            times.setSafe(row, value);
        } else if (vector instanceof TimeNanoVector times) {
            times.setSafe(row, value);
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setSafe(row, value);
        } else {
            throw unsupported(vector.getName(), vector.getField().getType());
        }
    }

    private static void setBytes(FieldVector vector, int row, byte[] value) {
        if (vector instanceof VariableWidthFieldVector bytes) {
            bytes.setSafe(row, value);
        } else if (vector instanceof FixedSizeBinaryVector bytes) {
            bytes.setSafe(row, value);
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setBigEndianSafe(row, value);
        } else if (vector instanceof Float2Vector halves) {
            halves.setSafe(
                    row, ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getShort());
        } else {
            throw unsupported(vector.getName(), vector.getField().getType());
        }
    }

    private static BadInputException unsupported(String column, Object type) {
        return new BadInputException("The Parquet column '" + column + "' holds " + type
                + ", which cannot be read. Drop it, or save the data as Arrow.");
    }
}
