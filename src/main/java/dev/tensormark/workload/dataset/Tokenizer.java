package dev.tensormark.workload.dataset;

import dev.tensormark.serve.text.TextEncoder;
import dev.tensormark.serve.text.TokenizerFiles;
import dev.tensormark.serve.text.Tokens;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** A Hugging Face tokenizer with no padding or truncation, which makes no network connection. Threads can share it. */
public final class Tokenizer implements AutoCloseable {
    static final List<Field> OUTPUTS = List.of(
            listOf("input_ids", Types.MinorType.INT),
            listOf("token_type_ids", Types.MinorType.TINYINT),
            listOf("attention_mask", Types.MinorType.TINYINT));

    private final TextEncoder encoder;

    Tokenizer(String name, String json) {
        encoder = new TextEncoder(name, json);
    }

    static String jsonOf(String name) {
        return GeneratedTokenizer.isNamedBy(name)
                ? GeneratedTokenizer.json()
                : TokenizerFiles.read(TokenizerFiles.locate(name, System.getenv()));
    }

    /** Takes a {@code tokenizer.json}, its folder, the name of a model in the Hugging Face cache, or {@code generated}. */
    public static Tokenizer open(String name) {
        return new Tokenizer(name, jsonOf(name));
    }

    /** The batch with {@code input_ids}, {@code token_type_ids} and {@code attention_mask}, which are null where the text is. */
    public Batch encode(Batch batch, String textColumn) {
        @Nullable String[] texts = batch.strings(textColumn);
        long[][][] outputs = new long[OUTPUTS.size()][texts.length][];
        for (int row = 0; row < texts.length; row++) {
            if (texts[row] != null) {
                Tokens tokens = encoder.encode(texts[row]);
                outputs[0][row] = tokens.ids();
                outputs[1][row] = tokens.typeIds();
                outputs[2][row] = new long[tokens.ids().length];
                Arrays.fill(outputs[2][row], 1);
            }
        }
        Batch result = batch;
        for (int i = 0; i < outputs.length; i++) {
            ListVector list = (ListVector) batch.newColumn(OUTPUTS.get(i));
            fill(list, outputs[i]);
            result = result.with(list);
        }
        return result;
    }

    @Override
    public void close() {
        encoder.close();
    }

    /** The items are written past Arrow, which checks several things for each. */
    private static void fill(ListVector list, long[] @Nullable [] rows) {
        int total = Arrays.stream(rows).mapToInt(ArrayUtils::getLength).reduce(0, Math::addExact);
        BaseFixedWidthVector items = (BaseFixedWidthVector) list.getDataVector();
        items.allocateNew(total);
        items.getValidityBuffer().setOne(0L, (total + 7L) / Byte.SIZE);
        int width = items.getTypeWidth();
        ByteBuffer bytes = Cells.littleEndian(items.getDataBuffer(), Math.multiplyExact(total, width));
        for (int row = 0; row < rows.length; row++) {
            long[] values = rows[row];
            if (values != null) {
                list.startNewValue(row);
                list.endValue(row, values.length);
                for (long value : values) {
                    if (width == Byte.BYTES) {
                        bytes.put((byte) value);
                    } else {
                        bytes.putInt((int) value);
                    }
                }
            }
        }
        list.setValueCount(rows.length);
    }

    private static Field listOf(String name, Types.MinorType item) {
        return new Field(
                name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(Field.nullable("item", item.getType())));
    }
}
