package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.OversizedAllocationException;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file, read from start to end into Arrow vectors. Owns the open file. */
final class ParquetFile implements AutoCloseable {
    private static final int ROWS_IN_A_BATCH = 1000;
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

    private final Path file;
    private final ParquetFileReader reader;
    private final MessageType columns;

    /** The place in the vectors of the row that is being read. */
    private int row;

    ParquetFile(Path file) {
        this.file = file;
        try {
            ParquetReadOptions.Builder options = ParquetReadOptions.builder(new PlainParquetConfiguration());
            reader = ParquetFileReader.open(
                    new LocalInputFile(file),
                    options.withCodecFactory(new WithGzip(options.build().getCodecFactory()))
                            .build());
        } catch (IOException | RuntimeException e) {
            throw damaged();
        }
        columns = reader.getFileMetaData().getSchema();
    }

    static boolean is(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        } catch (IOException leftToTheOtherReader) {
            return false;
        }
    }

    long rows() {
        return reader.getRecordCount();
    }

    /** With the file's metadata, less its own copy of an Arrow schema. */
    Schema schema() {
        Map<String, String> metadata = new TreeMap<>(reader.getFileMetaData().getKeyValueMetaData());
        metadata.remove("ARROW:schema");
        return new Schema(
                columns.getFields().stream().map(ParquetColumns::fieldFor).toList(), metadata);
    }

    /** Fills the batch, which has the schema's columns, with one run of rows after another, and hands it over after each. */
    void readAll(Batch batch, Runnable filled) {
        batch.vectors().forEach(FieldVector::allocateNew);
        int rows = 0;
        for (RowGroup group = nextGroup(batch); group != null; group = nextGroup(batch)) {
            for (long left = group.rows; left > 0; ) {
                int more = (int) Math.min(left, ROWS_IN_A_BATCH - rows);
                read(group, rows, rows + more);
                left -= more;
                rows += more;
                if (rows == ROWS_IN_A_BATCH) {
                    handOver(batch, rows, filled);
                    rows = 0;
                }
            }
        }
        if (rows > 0) {
            handOver(batch, rows, filled);
        }
    }

    /** Each column has a reader of its own. One for all would visit every column for each row, which is slow for wide rows. */
    private record RowGroup(long rows, List<RecordReader<?>> columns) {}

    private @Nullable RowGroup nextGroup(Batch batch) {
        try {
            PageReadStore pages = reader.readNextRowGroup();
            if (pages == null) {
                return null;
            }
            List<RecordReader<?>> readers = new ArrayList<>();
            for (int i = 0; i < columns.getFieldCount(); i++) {
                MessageType one = new MessageType(columns.getName(), columns.getType(i));
                readers.add(new ColumnIOFactory()
                        .getColumnIO(one)
                        .getRecordReader(
                                pages,
                                new ParquetValues(one, List.of(batch.vectors().get(i)), () -> row)));
            }
            return new RowGroup(pages.getRowCount(), readers);
        } catch (IOException | RuntimeException | LinkageError e) {
            throw damaged();
        }
    }

    private void read(RowGroup group, int from, int to) {
        try {
            for (RecordReader<?> column : group.columns) {
                for (row = from; row < to; row++) {
                    column.read();
                }
            }
        } catch (BadInputException e) {
            throw e;
        } catch (OversizedAllocationException e) {
            throw new BadInputException(file + " has a column with over 2 GiB in " + ROWS_IN_A_BATCH
                    + " rows. Save it as Arrow, in smaller batches.");
        } catch (RuntimeException | LinkageError e) {
            throw damaged();
        }
    }

    private static void handOver(Batch batch, int rows, Runnable filled) {
        batch.vectors().forEach(vector -> vector.setValueCount(rows));
        filled.run();
        batch.vectors().forEach(FieldVector::reset);
    }

    private BadInputException damaged() {
        return new BadInputException(
                file
                        + " is cut short or damaged, or is Parquet with a compression other than Snappy, Zstandard, gzip or LZ4. Copy or write it again.");
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(reader);
    }
}
