package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Where the messages of an Arrow IPC file lie, in stream or file format. Reading it touches no column's data. */
record IpcIndex(Schema schema, List<Entry> dictionaries, List<Entry> batches, boolean compressed) {
    private static final String MAGIC = "ARROW1";
    private static final int PREFIX_BYTES = 8;
    private static final int MAX_METADATA_BYTES = 64 << 20;
    private static final int MAX_BATCHES = 5_000_000;
    private static final int MAX_NESTING = 64;

    /** A message's metadata starts at the offset, and its body follows. */
    record Entry(long offset, int metadataBytes, int bodyBytes, long firstRow, int rows) {
        long end() {
            return offset + metadataBytes + bodyBytes;
        }
    }

    /**
     * Finds the batches of an Arrow file.
     *
     * @throws BadInputException if the file is missing, foreign, truncated or damaged
     */
    static IpcIndex read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file
                    + (Files.isDirectory(file)
                            ? " is a folder."
                            : " does not exist. Give the path of an Arrow or Parquet file, or of their folder."));
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return new Scan(file, channel).read();
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file + ": " + e + ". Check its permissions.");
        } catch (BadInputException e) {
            throw e;
        } catch (RuntimeException flatBuffersTrustTheirInput) {
            throw damaged(file);
        }
    }

    static BadInputException damaged(Path file) {
        return new BadInputException(
                file + " is damaged: its contents are not valid Arrow data. Copy or write it again.");
    }

    long rows() {
        return rowsIn(batches);
    }

    /** The number of the record batch that holds a row. */
    int batchOf(long row) {
        int low = 0;
        for (int high = batches.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (batches.get(middle).firstRow <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private static long rowsIn(List<Entry> batches) {
        return batches.isEmpty() ? 0 : batches.get(batches.size() - 1).firstRow + batches.get(batches.size() - 1).rows;
    }

    private static final class Scan {
        private final Path file;
        private final FileChannel channel;
        private final long size;
        private final Map<Long, Entry> dictionaries = new LinkedHashMap<>();
        private final List<Entry> batches = new ArrayList<>();
        private @Nullable Schema schema;
        private boolean compressed;

        Scan(Path file, FileChannel channel) throws IOException {
            this.file = file;
            this.channel = channel;
            size = channel.size();
        }

        IpcIndex read() throws IOException {
            String start = text(0, (int) Math.min(size, MAGIC.length()));
            if (start.equals(MAGIC)) {
                readFooter();
            } else if (size >= Integer.BYTES
                    && bytes(0, Integer.BYTES).getInt() == MessageSerializer.IPC_CONTINUATION_TOKEN) {
                for (long next = 0; next >= 0; ) {
                    next = readMessage(next);
                }
            } else {
                throw new BadInputException(file
                        + (size == 0 ? " is empty" : " is not an Arrow or Parquet file")
                        + ". Give one such as datasets' save_to_disk or to_parquet writes.");
            }
            return new IpcIndex(
                    requireNonNull(schema), List.copyOf(dictionaries.values()), List.copyOf(batches), compressed);
        }

        private void readFooter() throws IOException {
            long tail = size - MAGIC.length() - Integer.BYTES;
            if (tail < PREFIX_BYTES
                    || !text(tail + Integer.BYTES, MAGIC.length()).equals(MAGIC)) {
                throw truncated();
            }
            int length = bytes(tail, Integer.BYTES).getInt();
            Footer footer = Footer.getRootAsFooter(bytes(tail - length, length));
            readSchema(footer.schema());
            for (int i = 0; i < footer.dictionariesLength(); i++) {
                readMessage(footer.dictionaries(i).offset());
            }
            for (int i = 0; i < footer.recordBatchesLength(); i++) {
                readMessage(footer.recordBatches(i).offset());
            }
        }

        /** The next message's offset, or -1 at the end mark. Without that mark, lost batches would go unnoticed. */
        private long readMessage(long offset) throws IOException {
            ByteBuffer prefix = bytes(offset, PREFIX_BYTES);
            if (prefix.getInt() != MessageSerializer.IPC_CONTINUATION_TOKEN) {
                throw damaged(file);
            }
            int length = prefix.getInt();
            if (length == 0) {
                return -1;
            }
            Message message = Message.getRootAsMessage(bytes(offset + PREFIX_BYTES, length));
            long end = Math.addExact(offset + PREFIX_BYTES + length, message.bodyLength());
            if (message.bodyLength() < 0 || end > size) {
                throw truncated();
            }
            if (end - offset > Integer.MAX_VALUE || batches.size() >= MAX_BATCHES) {
                throw new BadInputException(file + " has a record batch over 2 GiB, or over " + MAX_BATCHES
                        + " of them. Write it again in batches of about 1,000 rows.");
            }
            Function<RecordBatch, Entry> entry = batch -> {
                compressed |= batch.compression() != null;
                return new Entry(
                        offset + PREFIX_BYTES,
                        length,
                        (int) message.bodyLength(),
                        rowsIn(batches),
                        Math.toIntExact(batch.length()));
            };
            switch (message.headerType()) {
                case MessageHeader.Schema ->
                    readSchema((org.apache.arrow.flatbuf.Schema) message.header(new org.apache.arrow.flatbuf.Schema()));
                case MessageHeader.RecordBatch ->
                    addBatch(entry.apply((RecordBatch) message.header(new RecordBatch())));
                case MessageHeader.DictionaryBatch -> {
                    DictionaryBatch dictionary = (DictionaryBatch) message.header(new DictionaryBatch());
                    if (dictionaries.put(dictionary.id(), entry.apply(dictionary.data())) != null) {
                        throw new BadInputException(
                                file
                                        + " changes a column's dictionary between batches. Write it again after pyarrow's unify_dictionaries().");
                    }
                }
                default -> throw damaged(file);
            }
            return end;
        }

        private void addBatch(Entry batch) {
            if (batch.rows < 0) {
                throw damaged(file);
            }
            if (batch.rows > 0) {
                batches.add(batch);
            }
        }

        private void readSchema(org.apache.arrow.flatbuf.Schema stored) {
            if (stored.endianness() != Endianness.Little) {
                throw new BadInputException(file + " is big-endian. Write it again on a little-endian machine.");
            }
            for (int i = 0; i < stored.fieldsLength(); i++) {
                checkNesting(stored.fields(i), 1);
            }
            schema = Schema.convertSchema(stored);
        }

        private void checkNesting(org.apache.arrow.flatbuf.Field field, int depth) {
            if (depth > MAX_NESTING) {
                throw new BadInputException(
                        file + " nests a column more than " + MAX_NESTING + " deep. Flatten or drop it.");
            }
            for (int i = 0; i < field.childrenLength(); i++) {
                checkNesting(field.children(i), depth + 1);
            }
        }

        private String text(long offset, int length) throws IOException {
            return new String(bytes(offset, length).array(), StandardCharsets.ISO_8859_1);
        }

        private ByteBuffer bytes(long offset, int length) throws IOException {
            if (offset < 0 || length < 0 || length > MAX_METADATA_BYTES) {
                throw damaged(file);
            }
            ByteBuffer buffer = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, offset + buffer.position()) < 0) {
                    throw truncated();
                }
            }
            return buffer.flip();
        }

        private BadInputException truncated() {
            return new BadInputException(file + " is cut short: it ends after " + size
                    + " bytes, before its end mark. Copy or write it again.");
        }
    }
}
