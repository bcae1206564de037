package dev.tensormark.workload.dataset;

import dev.tensormark.serve.text.TextEncoder;
import dev.tensormark.serve.text.TokenizerFiles;
import dev.tensormark.serve.text.Tokens;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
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
        List<ListVector> lists = OUTPUTS.stream()
                .map(field -> (ListVector) batch.newColumn(field))
                .toList();
        for (int row = 0; row < texts.length; row++) {
            if (texts[row] != null) {
                Tokens tokens = encoder.encode(texts[row]);
                long[] mask = new long[tokens.ids().length];
                Arrays.fill(mask, 1);
                set(lists.get(0), row, tokens.ids());
                set(lists.get(1), row, tokens.typeIds());
                set(lists.get(2), row, mask);
            }
        }
        Batch result = batch;
        for (ListVector list : lists) {
            list.setValueCount(texts.length);
            result = result.with(list);
        }
        return result;
    }

    @Override
    public void close() {
        encoder.close();
    }

    private static void set(ListVector list, int row, long[] values) {
        int start = list.startNewValue(row);
        BaseIntVector items = (BaseIntVector) list.getDataVector();
        for (int i = 0; i < values.length; i++) {
            items.setWithPossibleTruncate(start + i, values[i]);
        }
        list.endValue(row, values.length);
    }

    private static Field listOf(String name, Types.MinorType item) {
        return new Field(
                name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(Field.nullable("item", item.getType())));
    }
}
