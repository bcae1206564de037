package dev.tensormark.workload.dataset;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a memory-mapped Arrow file. It never changes: map and filter return a new dataset, which the caller closes,
 * in any order. Functions are called from several threads at once, and row order is kept. If one throws, or the disk is
 * full, nothing is left behind.
 */
public final class Dataset implements AutoCloseable {
    public static final String JVM_OPTION = Scope.JVM_OPTION;

    private final Source source;
    private final AtomicBoolean closed = new AtomicBoolean();

    /**
     * How to map or filter.
     *
     * @param output the file to write, which is replaced if it exists; null for a temporary one, which goes with the result
     */
    public record Options(
            int batchRows, int threads, @Nullable Path output) {
        public Options {
            if (batchRows < 1 || threads < 1) {
                throw new BadInputException("batchRows and threads must be at least 1.");
            }
        }

        /** Batches of 1,000 rows, every core, and a temporary file. */
        public static Options defaults() {
            return new Options(1000, Runtime.getRuntime().availableProcessors(), null);
        }

        public Options writingTo(Path file) {
            return new Options(batchRows, threads, file);
        }
    }

    Dataset(Source source) {
        this.source = source;
    }

    /**
     * Opens an Arrow IPC file in stream or file format, a Parquet file, or a folder of shards such as {@code save_to_disk}
     * writes. All but one uncompressed Arrow file is first unpacked into a temporary file.
     *
     * @throws BadInputException if the file is missing, foreign, truncated or damaged
     */
    public static Dataset open(Path file) {
        return new Dataset(new Source(ArrowFile.open(file), null));
    }

    public long rows() {
        return source().rows();
    }

    public Schema schema() {
        return source().data().schema();
    }

    /** The file that holds the values. For a filtered view, it holds the other rows too. */
    public Path file() {
        return source().data().path();
    }

    /** Writes the rows that the function returns. If it always returns null, nothing is written and the result has these rows. */
    public Dataset mapRows(Function<Row, @Nullable Row> function, Options options) {
        return map(part -> new Rows(source, part).map(function), options);
    }

    /** As {@link #mapRows}, for a function of batches, which may also change the number of rows. */
    public Dataset mapBatches(Function<Batch, @Nullable Batch> function, Options options) {
        return map(part -> function.apply(part.batch()), options);
    }

    private Dataset map(Function<Source.Part, @Nullable Batch> function, Options options) {
        try (IpcWriter writer = writer(options, withoutFingerprint(schema().getCustomMetadata()))) {
            Set<Boolean> returned = new HashSet<>();
            Pass.run(source, options, function, result -> {
                if (returned.add(result.isPresent()) && returned.size() > 1) {
                    throw Rows.sometimesNothing();
                }
                result.ifPresent(writer::write);
            });
            return new Dataset(writer.isEmpty() ? source.retain() : new Source(writer.finish(), null));
        }
    }

    /** A view of the rows that pass. Only their numbers are written. */
    public Dataset filter(Predicate<Row> predicate, Options options) {
        try (IpcWriter writer = writer(options, Map.of());
                Scope scope = new Scope()) {
            Pass.run(source, options, part -> passing(part, predicate), numbers -> numbers.ifPresent(writer::write));
            if (writer.isEmpty()) {
                writer.write(Batch.empty(List.of(Source.ROW_NUMBERS), scope));
            }
            ArrowFile kept = writer.finish();
            return new Dataset(new Source(source.data().retain(), kept));
        }
    }

    /** Closing twice does nothing. No map or filter of this dataset may still be running. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            source.close();
        }
    }

    Source source() {
        if (closed.get()) {
            throw new IllegalStateException("This dataset is closed. Close a dataset only after its last use.");
        }
        return source;
    }

    private @Nullable Batch passing(Source.Part part, Predicate<Row> predicate) {
        Batch batch = part.batch();
        Rows rows = new Rows(source, part);
        long[] passed = new long[batch.rows()];
        int kept = 0;
        for (int i = 0; i < passed.length; i++) {
            if (predicate.test(rows.get(i))) {
                passed[kept++] = part.rowNumber().applyAsLong(i);
            }
        }
        if (kept == 0) {
            return null;
        }
        UInt8Vector numbers = (UInt8Vector) batch.newColumn(Source.ROW_NUMBERS);
        Cells.fill(numbers, passed, kept);
        return batch.of(List.of(Source.ROW_NUMBERS), List.of(numbers));
    }

    private IpcWriter writer(Options options, Map<String, String> metadata) {
        Path output = options.output();
        Stream<@Nullable ArrowFile> inputs = Stream.of(source().data(), source.kept());
        if (output != null && inputs.anyMatch(input -> input != null && isSame(input.path(), output))) {
            throw new BadInputException(output + " is this dataset's own file. Write the result to another.");
        }
        return new IpcWriter(output, metadata);
    }

    /** The datasets library would take the source's fingerprint for the result's, and hand out the source's cached maps. */
    private static Map<String, String> withoutFingerprint(Map<String, String> metadata) {
        Map<String, String> kept = new LinkedHashMap<>(metadata);
        kept.computeIfPresent("huggingface", (key, json) -> {
            try {
                return new ObjectMapper().readTree(json) instanceof ObjectNode about
                                && about.remove("fingerprint") != null
                        ? about.toString()
                        : json;
            } catch (JsonProcessingException notTheirs) {
                return json;
            }
        });
        return kept;
    }

    private static boolean isSame(Path input, Path output) {
        try {
            return Files.isSameFile(input, output);
        } catch (IOException oneIsAbsent) {
            return false;
        }
    }
}
