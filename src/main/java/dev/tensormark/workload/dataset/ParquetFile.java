package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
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
    private @Nullable RecordReader<Group> rowGroup;
    private long leftInGroup;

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

    /** Fills empty vectors of the schema's columns with the next rows. False if there were none. */
    boolean readInto(List<FieldVector> vectors) {
        vectors.forEach(FieldVector::allocateNew);
        int rows = 0;
        for (; rows < ROWS_IN_A_BATCH; rows++) {
            Group row = nextRow();
            if (row == null) {
                break;
            }
            ParquetColumns.copy(row, vectors, rows);
        }
        for (FieldVector vector : vectors) {
            vector.setValueCount(rows);
        }
        return rows > 0;
    }

    private @Nullable Group nextRow() {
        try {
            while (leftInGroup == 0) {
                PageReadStore pages = reader.readNextRowGroup();
                if (pages == null) {
                    return null;
                }
                leftInGroup = pages.getRowCount();
                rowGroup = new ColumnIOFactory()
                        .getColumnIO(columns)
                        .getRecordReader(pages, new GroupRecordConverter(columns));
            }
            leftInGroup--;
            return requireNonNull(rowGroup).read();
        } catch (IOException | RuntimeException | LinkageError e) {
            throw damaged();
        }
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
