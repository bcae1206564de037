package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.serve.machine.Host;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one dataset case, read and checked.
 *
 * @param file null for generated data, to which alone {@code rows} and {@code text} apply
 * @param threads null for one thread a usable core
 */
record DatasetCase(
        int rows,
        int batch,
        Format format,
        String tokenizer,
        @Nullable Path file,
        GeneratedText text,
        String textColumn,
        String numberColumn,
        @Nullable Integer threads) {
    private static final String FROM_FILE = "file";
    private static final int MAX_ROWS = 1_000_000_000;
    private static final int MAX_BATCH = 1_000_000;

    static DatasetCase parse(Map<String, String> params) {
        String fileName = params.getOrDefault("datasetFile", Values.GENERATED);
        boolean generated = Values.fold(fileName).equals(Values.GENERATED);
        String tokenizer = params.getOrDefault("tokenizer", Values.GENERATED).strip();
        if (fileName.isBlank() || tokenizer.isEmpty()) {
            throw new BadInputException((tokenizer.isEmpty() ? "tokenizer" : "datasetFile")
                    + " is empty. Give a path, or " + Values.GENERATED + ".");
        }
        DatasetCase parsed = new DatasetCase(
                generated ? Values.wholeNumber("rows", params.getOrDefault("rows", "500000"), 1, MAX_ROWS) : 0,
                Values.wholeNumber("batch", params.getOrDefault("batch", "1000"), 1, MAX_BATCH),
                Values.choice("format", params.getOrDefault("format", "arrow"), Format.class),
                GeneratedTokenizer.isNamedBy(tokenizer) ? Values.GENERATED : UserPaths.withoutHome(tokenizer),
                generated ? null : UserPaths.parse(fileName),
                generated
                        ? Values.choice("text", params.getOrDefault("text", "repeated"), GeneratedText.class)
                        : GeneratedText.REPEATED,
                params.getOrDefault("textColumn", "text").strip(),
                params.getOrDefault("numberColumn", "numbers").strip(),
                Values.threads(params.getOrDefault("threads", Values.AUTO)));
        if (parsed.textColumn.equals(parsed.numberColumn)) {
            throw new BadInputException(
                    "textColumn and numberColumn are both '" + parsed.textColumn + "'. Name two columns.");
        }
        return parsed;
    }

    /** The values in their usual spelling, with the number of rows that there really are. */
    Map<String, String> toParams(long rowsThereAre) {
        return Map.of(
                "rows",
                String.valueOf(rowsThereAre),
                "batch",
                String.valueOf(batch),
                "format",
                format.toString(),
                "tokenizer",
                tokenizer,
                "datasetFile",
                file == null ? Values.GENERATED : UserPaths.withoutHome(file.toString()),
                "text",
                file == null ? text.toString() : FROM_FILE,
                "textColumn",
                textColumn,
                "numberColumn",
                numberColumn,
                "threads",
                threads == null ? Values.AUTO : threads.toString());
    }

    Dataset.Options options() {
        return new Dataset.Options(batch, threads == null ? Host.usableCores() : threads, null);
    }

    /** Why this file cannot serve the case, or null. A file may well have text and no numbers, or the other way round. */
    @Nullable
    String lackIn(Schema schema, boolean tokenizes) {
        String noText = tokenizes || format.takesText()
                ? lack(schema, "textColumn", textColumn, field -> Columns.isText(field.getType()))
                : null;
        return noText != null || format == Format.ARROW
                ? noText
                : lack(schema, "numberColumn", numberColumn, Columns::isNumber);
    }

    private static @Nullable String lack(Schema schema, String param, String column, Predicate<Field> fits) {
        List<String> fitting =
                schema.getFields().stream().filter(fits).map(Field::getName).toList();
        return fitting.contains(column) ? null : Values.unknown(param, column, fitting);
    }
}
