package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Digests;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.DatasetFacts;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.serve.text.TokenizerFiles;
import dev.tensormark.workload.Nd4jBackend;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One dataset case made ready and checked. It holds the input, and at most one result. */
public final class DatasetWorkload implements AutoCloseable {
    private final String method;
    private final DatasetCase settings;
    private final Dataset.Options options;
    private final Dataset input;
    private final String[] columns;
    private @Nullable Tokenizer tokenizer;
    private @Nullable Dataset result;

    private DatasetWorkload(String method, DatasetCase settings) {
        this.method = method;
        this.settings = settings;
        options = settings.options();
        UnavailableException.throwIfAny(settings.format().obstacle());
        input = settings.file() == null
                ? settings.text().write(settings.rows(), settings.textColumn(), settings.numberColumn())
                : Dataset.open(settings.file());
        columns = input.schema().getFields().stream().map(Field::getName).toArray(String[]::new);
    }

    /**
     * Makes or opens the data, runs the benchmark method of this name once, and checks its output.
     *
     * @throws BadInputException if a value or a file is wrong
     * @throws UnavailableException if the case cannot run here
     * @throws WorkloadException if the output is wrong
     */
    public static DatasetWorkload prepare(String method, Map<String, String> params) {
        DatasetWorkload workload = new DatasetWorkload(method, DatasetCase.parse(params));
        try {
            workload.check();
            return workload;
        } catch (RuntimeException e) {
            workload.close();
            throw e;
        }
    }

    /** Runs the case. Its function passes each row, value, batch or converted batch to the sink, from several threads. */
    public Dataset call(Consumer<@Nullable Object> sink) {
        return hold(
                switch (method) {
                    case "mapIdentity" -> input.mapRows(row -> seen(row, sink), options);
                    case "mapIdentityBatched" -> input.mapBatches(batch -> seen(batch, sink), options);
                    case "mapNoOpBatched" ->
                        input.mapBatches(
                                batch -> {
                                    sink.accept(inFormat(batch));
                                    return null;
                                },
                                options);
                    case "mapTokenize" -> input.mapBatches(batch -> seen(tokenized(batch), sink), options);
                    case "filter" ->
                        input.filter(
                                row -> {
                                    sink.accept(row);
                                    return true;
                                },
                                options);
                    case "readingMap" -> input.mapRows(row -> read(row, sink), options);
                    case "readingFilter" ->
                        input.filter(
                                row -> {
                                    read(row, sink);
                                    return true;
                                },
                                options);
                    default -> throw new IllegalArgumentException("No dataset case is called " + method);
                });
    }

    public Dataset input() {
        return input;
    }

    public Dataset.Options options() {
        return options;
    }

    /** The batch in the case's format. */
    public Object inFormat(Batch batch) {
        return settings.format().convert(batch, settings.textColumn(), settings.numberColumn());
    }

    public Batch tokenized(Batch batch) {
        return requireNonNull(tokenizer).encode(batch, settings.textColumn());
    }

    /** Keeps a result until {@link #discardResult}, in place of any other. */
    public Dataset hold(Dataset output) {
        discardResult();
        result = output;
        return output;
    }

    /**
     * Checks a result of the case's method against the input.
     *
     * @throws WorkloadException if it is wrong
     */
    public void checkOutput(Dataset output) {
        DatasetCheck check = new DatasetCheck(settings, input);
        boolean wrote = !output.file().equals(input.file()) || output.source().kept() != null;
        DatasetCheck.require(
                wrote != method.equals("mapNoOpBatched"), wrote ? "A file was written." : "No file was written.");
        if (wrote) {
            check.output(output, tokenizer != null);
        } else {
            check.conversions();
        }
    }

    /** Closes the last result, and so deletes its file. */
    public void discardResult() {
        if (result != null) {
            result.close();
            result = null;
        }
    }

    /** What the report should know of the case. */
    public Map<String, Object> facts() {
        return Facts.toMap(new DatasetFacts(
                settings.file() == null ? null : Shards.at(settings.file()).sha256(),
                input.rows(),
                options.threads(),
                GeneratedTokenizer.isNamedBy(settings.tokenizer())
                        ? null
                        : Digests.sha256(TokenizerFiles.locate(settings.tokenizer(), System.getenv()))));
    }

    @Override
    public void close() {
        discardResult();
        input.close();
        if (tokenizer != null) {
            tokenizer.close();
        }
    }

    private void check() {
        boolean tokenizes = method.equals("mapTokenize");
        UnavailableException.throwIfAny(
                settings.lackIn(input.source().data().index().schema(), tokenizes));
        if (settings.format() == Format.ND4J) {
            Nd4jBackend.start();
        }
        if (tokenizes) {
            tokenizer = Tokenizer.open(settings.tokenizer());
        }
        if (settings.file() != null) {
            new DatasetCheck(settings, input).inputIsValid(settings.file());
        }
        LongAdder calls = new LongAdder();
        Dataset output = call(given -> calls.increment());
        boolean byRow =
                Set.of("mapIdentity", "filter", "readingMap", "readingFilter").contains(method);
        long each = method.startsWith("reading") ? columns.length : 1;
        DatasetCheck.require(
                calls.sum() == (byRow ? each * input.rows() : (input.rows() - 1) / settings.batch() + 1),
                "The function was called " + calls + " times.");
        checkOutput(output);
        discardResult();
    }

    private Row read(Row row, Consumer<@Nullable Object> sink) {
        for (String column : columns) {
            sink.accept(row.get(column));
        }
        return row;
    }

    private static <T> T seen(T given, Consumer<@Nullable Object> sink) {
        sink.accept(given);
        return given;
    }
}
