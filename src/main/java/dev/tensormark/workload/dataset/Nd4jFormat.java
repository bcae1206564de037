package dev.tensormark.workload.dataset;

import dev.tensormark.workload.dataset.arrow.Cells;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** A batch's text and number columns as ND4J arrays, where Python has NumPy's. */
public final class Nd4jFormat {
    private Nd4jFormat() {}

    /** Copies, which are closed with the batch. Missing text is empty. */
    public static Map<String, INDArray> of(Batch batch) {
        return Numbers.byName(
                batch,
                field -> batch.own(
                        batch.isText(field.getName())
                                ? text(batch, field.getName())
                                : Numbers.<INDArray>convert(
                                        batch,
                                        field,
                                        Nd4j::createFromArray,
                                        Nd4j::createFromArray,
                                        Nd4j::createFromArray,
                                        Nd4j::createFromArray)));
    }

    /** ND4J holds text as 64-bit offsets and then UTF-8. Its own packing of strings garbles all but ASCII. */
    private static INDArray text(Batch batch, String name) {
        VarCharVector text = plainText(batch, name);
        int rows = text.getValueCount();
        int[] offsets = Cells.offsets(text);
        int header = offsets.length * Long.BYTES;
        int length = offsets[rows] - offsets[0];
        ByteBuffer packed = ByteBuffer.allocate(header + length).order(ByteOrder.nativeOrder());
        for (int offset : offsets) {
            packed.putLong(offset - offsets[0]);
        }
        text.getDataBuffer().getBytes(offsets[0], packed.array(), header, length);
        DataBuffer buffer = Nd4j.getDataBufferFactory().createUtf8Buffer(packed.array(), rows);
        return Nd4j.createArrayFromShapeBuffer(
                buffer, Nd4j.getShapeInfoProvider().createShapeInformation(new long[] {rows}, 'c', DataType.UTF8));
    }

    private static VarCharVector plainText(Batch batch, String name) {
        if (batch.column(name) instanceof VarCharVector text && text.getNullCount() == 0) {
            return text;
        }
        @Nullable String[] values = batch.strings(name);
        VarCharVector text = (VarCharVector) batch.newColumn(Cells.fieldFor(name, String.class));
        Cells.encode(i -> values[i], values.length, text);
        return text;
    }
}
