package dev.tensormark.workload.dataset;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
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
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Receives the values of a Parquet reader, and writes them straight into the vectors that {@link ParquetColumns} chose. */
final class ParquetValues extends RecordMaterializer<Boolean> {
    private final GroupConverter root;

    /** @param row gives the place of each new row in the vectors */
    ParquetValues(MessageType columns, List<FieldVector> vectors, IntSupplier row) {
        root = new Members(columns, vectors, row);
    }

    @Override
    public Boolean getCurrentRecord() {
        return true;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    /** The place is asked for once for each value. */
    private static Converter converter(Type type, FieldVector vector, IntSupplier place) {
        if (vector instanceof ListVector list) {
            return new WholeList(type.asGroupType(), list, place);
        }
        if (vector instanceof StructVector struct) {
            return new Members(type.asGroupType(), struct.getChildrenFromFields(), () -> {
                int index = place.getAsInt();
                struct.setIndexDefined(index);
                return index;
            });
        }
        return new Leaf(
                type.asPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96, vector, place);
    }

    /** A group with a vector for each field. A repeated field's is a list. */
    private static final class Members extends GroupConverter {
        private final IntSupplier place;
        private final Converter[] fields;
        private final List<Items> repeated = new ArrayList<>();
        private int index;

        Members(GroupType group, List<FieldVector> vectors, IntSupplier place) {
            this.place = place;
            fields = new Converter[vectors.size()];
            for (int i = 0; i < fields.length; i++) {
                Type field = group.getType(i);
                if (field.isRepetition(Type.Repetition.REPEATED)) {
                    Items items = new Items((ListVector) vectors.get(i));
                    repeated.add(items);
                    fields[i] = converter(field, items.list.getDataVector(), items::next);
                } else {
                    fields[i] = converter(field, vectors.get(i), () -> index);
                }
            }
        }

        @Override
        public Converter getConverter(int field) {
            return fields[field];
        }

        @Override
        public void start() {
            index = place.getAsInt();
            for (Items items : repeated) {
                items.start(index);
            }
        }

        @Override
        public void end() {
            for (Items items : repeated) {
                items.end();
            }
        }
    }

    /** A group that is marked as a list or a map. */
    private static final class WholeList extends GroupConverter {
        private final IntSupplier place;
        private final Items items;
        private final Converter item;

        WholeList(GroupType group, ListVector list, IntSupplier place) {
            this.place = place;
            items = new Items(list);
            item = ParquetColumns.wrapsItsItem(group)
                    ? new Members(group.getType(0).asGroupType(), List.of(list.getDataVector()), items::next)
                    : converter(group.getType(0), list.getDataVector(), items::next);
        }

        @Override
        public Converter getConverter(int field) {
            return item;
        }

        @Override
        public void start() {
            items.start(place.getAsInt());
        }

        @Override
        public void end() {
            items.end();
        }
    }

    /** Counts the items of the list that is being filled. */
    private static final class Items {
        final ListVector list;
        private int row;
        private int first;
        private int count;

        Items(ListVector list) {
            this.list = list;
        }

        void start(int index) {
            row = index;
            first = list.startNewValue(row);
            count = 0;
        }

        int next() {
            return first + count++;
        }

        void end() {
            list.endValue(row, count);
        }
    }

    private static final class Leaf extends PrimitiveConverter {
        private final boolean int96;
        private final FieldVector vector;
        private final IntSupplier place;

        Leaf(boolean int96, FieldVector vector, IntSupplier place) {
            this.int96 = int96;
            this.vector = vector;
            this.place = place;
        }

        @Override
        public void addBoolean(boolean value) {
            ((BitVector) vector).setSafe(place.getAsInt(), value ? 1 : 0);
        }

        @Override
        public void addFloat(float value) {
            ((Float4Vector) vector).setSafe(place.getAsInt(), value);
        }

        @Override
        public void addDouble(double value) {
            ((Float8Vector) vector).setSafe(place.getAsInt(), value);
        }

        @Override
        public void addInt(int value) {
            addLong(value);
        }

        @Override
        public void addLong(long value) {
            setWhole(vector, place.getAsInt(), value);
        }

        @Override
        public void addBinary(Binary value) {
            if (int96) {
                addLong(nanosOf(value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN)));
            } else {
                setBytes(vector, place.getAsInt(), value.getBytesUnsafe());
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
            throw ParquetColumns.unsupported(vector.getName(), vector.getField().getType());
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
            throw ParquetColumns.unsupported(vector.getName(), vector.getField().getType());
        }
    }
}
