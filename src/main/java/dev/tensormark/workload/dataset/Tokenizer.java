package dev.tensormark.workload.dataset;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.tensormark.common.BadInputException;
import dev.tensormark.workload.NativeCode;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A Hugging Face tokenizer with no padding or truncation, which makes no network connection. Threads can share it. */
public final class Tokenizer implements AutoCloseable {
    static final List<Field> OUTPUTS = List.of(
            listOf("input_ids", Types.MinorType.INT),
            listOf("token_type_ids", Types.MinorType.TINYINT),
            listOf("attention_mask", Types.MinorType.TINYINT));

    /** DJL's own class also builds every token's text and span, which takes half as long again. */
    private final TokenizersLibrary library;

    private final AtomicLong handle;

    Tokenizer(String name, String json) {
        Djl.keepOffline();
        try {
            LibUtils.checkStatus();
        } catch (RuntimeException | LinkageError e) {
            throw NativeCode.failure(
                    "The tokenizers library",
                    e,
                    "The tokenizers library did not load: " + ExceptionUtils.getRootCauseMessage(e));
        }
        library = TokenizersLibrary.LIB;
        try {
            handle = new AtomicLong(library.createTokenizerFromString(json));
        } catch (RuntimeException e) {
            throw new BadInputException(name + " is not a tokenizer that this version can read: " + e.getMessage()
                    + ". Give a model's whole tokenizer.json.");
        }
        library.disablePadding(handle.get());
        library.disableTruncation(handle.get());
    }

    /** Takes a {@code tokenizer.json}, its folder, the name of a model in the Hugging Face cache, or {@code generated}. */
    public static Tokenizer open(String name) {
        return new Tokenizer(name, TokenizerFiles.read(name));
    }

    /** The batch with {@code input_ids}, {@code token_type_ids} and {@code attention_mask}, which are null where the text is. */
    public Batch encode(Batch batch, String textColumn) {
        long tokenizer = handle.get();
        if (tokenizer == 0) {
            throw new IllegalStateException("This tokenizer is closed.");
        }
        @Nullable String[] texts = batch.strings(textColumn);
        List<ListVector> lists = OUTPUTS.stream()
                .map(field -> (ListVector) batch.newColumn(field))
                .toList();
        for (int row = 0; row < texts.length; row++) {
            if (texts[row] != null) {
                long encoding = library.encode(tokenizer, texts[row], true);
                try {
                    set(lists.get(0), row, library.getTokenIds(encoding));
                    set(lists.get(1), row, library.getTypeIds(encoding));
                    set(lists.get(2), row, library.getAttentionMask(encoding));
                } finally {
                    library.deleteEncoding(encoding);
                }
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
        long tokenizer = handle.getAndSet(0);
        if (tokenizer != 0) {
            library.deleteTokenizer(tokenizer);
        }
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
