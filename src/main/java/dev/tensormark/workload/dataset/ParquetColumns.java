package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.util.List;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.arrow.schema.SchemaConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Parquet's columns as Arrow's. A map becomes a list of its keys and values. */
final class ParquetColumns {
    private ParquetColumns() {}

    static Field fieldFor(Type column) {
        return column.isRepetition(Type.Repetition.REPEATED)
                ? listOf(column.getName(), valueField(column))
                : valueField(column);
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
                    wrapsItsItem(group) ? fieldFor(repeated.asGroupType().getType(0)) : valueField(repeated));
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
    static boolean wrapsItsItem(GroupType list) {
        return !list.getType(0).isPrimitive() && list.getType(0).asGroupType().getFieldCount() == 1;
    }

    static BadInputException unsupported(String column, Object type) {
        return new BadInputException("The Parquet column '" + column + "' holds " + type
                + ", which cannot be read. Drop it, or save the data as Arrow.");
    }
}
