package dev.tensormark.workload.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import dev.tensormark.common.WorkloadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.vector.compare.VectorEqualsVisitor;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.jspecify.annotations.Nullable;

/** Checks a dataset case's output against its input. */
record DatasetCheck(DatasetCase settings, Dataset input) {
    private static final int ROWS_AT_A_TIME = 1000;
    /** Encoding every row again would double the longest case. */
    private static final int ROWS_TO_AN_ENCODING = 97;

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new WorkloadException("The case's output is wrong. " + otherwise);
        }
    }

    /** Offsets that point nowhere would otherwise surface as a failure of the function. */
    void inputIsValid(Path file) {
        try {
            forEachBatch(batch -> batch.vectors().forEach(ValueVectorUtility::validateFull));
        } catch (WorkloadException e) {
            throw IpcIndex.damaged(file);
        }
    }

    /** Every column came through unharmed, and a sample of rows has the tokens that DJL's own class gives. */
    void output(Dataset output, boolean tokenized) {
        require(output.rows() == input.rows(), "It has " + output.rows() + " rows, not " + input.rows() + ".");
        try (Source.Reader before = input.source().newReader();
                Source.Reader after = output.source().newReader();
                HuggingFaceTokenizer reference = tokenized ? referenceTokenizer() : null) {
            for (long first = 0; first < input.rows(); first += ROWS_AT_A_TIME) {
                try (Scope scope = new Scope()) {
                    int rows = (int) Math.min(ROWS_AT_A_TIME, input.rows() - first);
                    Batch given = before.read(first, rows, scope).batch();
                    Batch written = after.read(first, rows, scope).batch();
                    sameColumns(given, written, tokenized ? Tokenizer.OUTPUTS : List.of());
                    if (reference != null) {
                        sameTokens(written, reference);
                    }
                }
            }
        }
    }

    /** The last row of each converted batch holds the input's values. */
    void conversions() {
        Format format = settings.format();
        if (format == Format.ARROW) {
            return;
        }
        forEachBatch(batch -> {
            Object converted = format.convert(batch, settings.textColumn(), settings.numberColumn());
            for (String column : format.takesText()
                    ? List.of(settings.textColumn(), settings.numberColumn())
                    : List.of(settings.numberColumn())) {
                Object expected = comparable(Format.ARROW.valueAt(batch, column, batch.rows() - 1));
                Object found = comparable(format.valueAt(converted, column, batch.rows() - 1));
                require(found.equals(expected), "A converted '" + column + "' is " + found + ", not " + expected + ".");
            }
        });
    }

    private void forEachBatch(Consumer<Batch> action) {
        input.mapBatches(
                        batch -> {
                            action.accept(batch);
                            return null;
                        },
                        settings.options())
                .close();
    }

    /** Each library has its own mark for a missing value. */
    private static Object comparable(@Nullable Object value) {
        if (value instanceof Number number) {
            return Double.isNaN(number.doubleValue()) ? "" : (Object) number.doubleValue();
        }
        return requireNonNullElse(value, "");
    }

    private static void sameColumns(Batch given, Batch written, List<Field> replaced) {
        for (int i = 0; i < given.fields().size(); i++) {
            Field field = given.fields().get(i);
            require(
                    Columns.placeFor(replaced, field.getName()) < replaced.size()
                            || (field.equals(written.fields().get(i))
                                    && VectorEqualsVisitor.vectorEquals(
                                            given.vectors().get(i),
                                            written.vectors().get(i),
                                            null)),
                    "The column '" + field.getName() + "' changed.");
        }
    }

    private void sameTokens(Batch written, HuggingFaceTokenizer reference) {
        @Nullable String[] texts = written.strings(settings.textColumn());
        for (int row = 0; row < texts.length; row += ROWS_TO_AN_ENCODING) {
            if (texts[row] != null) {
                Encoding encoding = reference.encode(texts[row]);
                List<long[]> expected = List.of(encoding.getIds(), encoding.getTypeIds(), encoding.getAttentionMask());
                for (int i = 0; i < expected.size(); i++) {
                    String name = Tokenizer.OUTPUTS.get(i).getName();
                    require(
                            Arrays.toString(expected.get(i))
                                    .equals(Arrays.toString(
                                            ((List<?>) written.column(name).getObject(row)).toArray())),
                            "The " + name + " of '" + texts[row] + "' differ.");
                }
            }
        }
    }

    private HuggingFaceTokenizer referenceTokenizer() {
        try {
            return HuggingFaceTokenizer.newInstance(
                    new ByteArrayInputStream(
                            Tokenizer.jsonOf(settings.tokenizer()).getBytes(UTF_8)),
                    Map.of("padding", "false", "truncation", "false"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
