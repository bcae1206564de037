package dev.tensormark.workload.dataset;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.NDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;

/** A batch's text and number columns as ND4J arrays, where Python has NumPy's. */
public final class Nd4jFormat {
    /** ND4J keeps each shape for good, but looks it up through native memory that only the collector frees. */
    private static final Map<Shape, Pair<DataBuffer, long[]>> SHAPES = new ConcurrentHashMap<>();

    /** The types that {@link Numbers} keeps. Without nulls, their bytes are copied as they are. */
    private static final Map<MinorType, DataType> SAME_BYTES = Map.of(
            MinorType.FLOAT4,
            DataType.FLOAT,
            MinorType.FLOAT8,
            DataType.DOUBLE,
            MinorType.INT,
            DataType.INT32,
            MinorType.BIGINT,
            DataType.INT64);

    private record Shape(int rows, DataType type) {}

    /** ND4J's own constructors take text only from the heap. {@code Utf8Buffer(long, boolean)} allocates eight times its size. */
    @SuppressWarnings({"serial", "unchecked"})
    private static final class Text extends Utf8Buffer {
        Text(long bytes, int rows) {
            super(Math.toIntExact(bytes), Byte.BYTES);
            numWords = rows;
        }
    }

    private Nd4jFormat() {}

    /** Copies, which are closed with the batch. Missing text is empty. */
    public static Map<String, INDArray> of(Batch batch) {
        return Numbers.byName(
                batch,
                field -> batch.own(
                        batch.isText(field.getName()) ? text(batch, field.getName()) : numbers(batch, field)));
    }

    /** {@code Nd4j.createFromArray} would copy them one by one. */
    private static INDArray numbers(Batch batch, Field field) {
        int rows = batch.rows();
        FieldVector column = batch.column(field.getName());
        DataType type = SAME_BYTES.get(column.getMinorType());
        if (type != null && Columns.isNumber(field) && column.getNullCount() == 0) {
            return filled(type, rows, bytes -> bytes.put(Cells.valuesOf((BaseFixedWidthVector) column)));
        }
        Object converted = Numbers.of(batch, field);
        return converted instanceof float[] values
                ? filled(DataType.FLOAT, rows, bytes -> bytes.asFloatBuffer().put(values))
                : filled(DataType.DOUBLE, rows, bytes -> bytes.asDoubleBuffer().put((double[]) converted));
    }

    private static INDArray filled(DataType type, int rows, Consumer<ByteBuffer> fill) {
        if (rows == 0) {
            return Nd4j.empty(type);
        }
        DataBuffer buffer = Nd4j.getDataBufferFactory().create(type, rows, false);
        fill.accept(bytesOf(buffer, (long) rows * type.width()));
        return vector(buffer, new Shape(rows, type));
    }

    /** ND4J holds text as 64-bit offsets and then UTF-8. Its own packing of strings garbles all but ASCII. */
    private static INDArray text(Batch batch, String name) {
        FieldVector text = plainText(batch, name);
        int rows = text.getValueCount();
        IntToLongFunction offsets = Cells.offsets(text);
        long first = offsets.applyAsLong(0);
        int length = Math.toIntExact(offsets.applyAsLong(rows) - first);
        long size = (rows + 1L) * Long.BYTES + length;
        DataBuffer buffer = new Text(size, rows);
        ByteBuffer packed = bytesOf(buffer, size);
        for (int i = 0; i <= rows; i++) {
            packed.putLong(i * Long.BYTES, offsets.applyAsLong(i) - first);
        }
        packed.position((rows + 1) * Long.BYTES).put(text.getDataBuffer().nioBuffer(first, length));
        return vector(buffer, new Shape(rows, DataType.UTF8));
    }

    private static ByteBuffer bytesOf(DataBuffer buffer, long size) {
        return new BytePointer(buffer.pointer()).capacity(size).limit(size).asByteBuffer();
    }

    private static INDArray vector(DataBuffer values, Shape shape) {
        Pair<DataBuffer, long[]> described = SHAPES.computeIfAbsent(
                shape,
                absent -> Nd4j.getShapeInfoProvider().createShapeInformation(new long[] {shape.rows}, 'c', shape.type));
        return new NDArray(values, (LongBuffer) described.getFirst(), described.getSecond());
    }

    /** Arrow allows stray bytes in the place of a null, though few writers leave any. */
    private static boolean nullsAreEmpty(FieldVector text) {
        if (text.getNullCount() == 0) {
            return true;
        }
        IntToLongFunction offsets = Cells.offsets(text);
        return IntStream.range(0, text.getValueCount())
                .allMatch(row -> offsets.applyAsLong(row) == offsets.applyAsLong(row + 1) || !text.isNull(row));
    }

    private static FieldVector plainText(Batch batch, String name) {
        FieldVector column = batch.column(name);
        if (Cells.isPackedText(column) && nullsAreEmpty(column)) {
            return column;
        }
        @Nullable String[] values = batch.strings(name);
        FieldVector text = batch.newColumn(Cells.fieldFor(name, String.class));
        Cells.encode(i -> values[i], values.length, text);
        return text;
    }
}
