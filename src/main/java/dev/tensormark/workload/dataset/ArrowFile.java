package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.WorkloadException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/** An Arrow file mapped into memory. Its users share it through {@link #retain}, and the last to close releases it. */
final class ArrowFile implements AutoCloseable {
    /** One Java mapping is at most 2 GiB, so a file takes several, each with whole messages. */
    private static final long USUAL_MAPPING_BYTES = 1L << 30;

    private final Path path;
    private final IpcIndex index;
    private final Scope scope = new Scope();
    private final NavigableMap<Long, Mapping> mappings = new TreeMap<>();
    private final DictionaryProvider.MapDictionaryProvider dictionaries =
            new DictionaryProvider.MapDictionaryProvider();
    private final AtomicInteger users = new AtomicInteger(1);
    private final Schema schema;

    private ArrowFile(Path path, boolean temporary) {
        this.path = path;
        try {
            if (temporary) {
                scope.own(() -> TemporaryFiles.delete(path));
            }
            index = IpcIndex.read(path);
            map();
            schema = loadDictionaries();
        } catch (RuntimeException e) {
            scope.close();
            throw e;
        }
    }

    /** Only one plain Arrow file can be mapped as it is. Anything else is unpacked once into a temporary one. */
    static ArrowFile open(Path path) {
        if (Files.isDirectory(path)) {
            Shards shards = Shards.at(path);
            return shards.files().size() == 1 && shards.rows() > 0
                    ? open(shards.files().get(0))
                    : unpack(shards);
        }
        if (ParquetFile.is(path)) {
            return unpack(Shards.at(path));
        }
        ArrowFile file = new ArrowFile(path, false);
        if (!file.index.compressed() || file.rows() == 0) {
            return file;
        }
        file.close();
        return unpack(Shards.at(path));
    }

    private static ArrowFile unpack(Shards shards) {
        if (shards.rows() == 0) {
            throw new BadInputException(shards.files().get(0) + " has no rows. Give another file.");
        }
        try (IpcWriter unpacked = new IpcWriter(null, shards.schema().getCustomMetadata())) {
            for (Path shard : shards.files()) {
                if (ParquetFile.is(shard)) {
                    copyParquet(shard, shards.schema().getFields(), unpacked);
                } else {
                    copyArrow(shard, unpacked);
                }
            }
            return unpacked.finish();
        }
    }

    private static void copyArrow(Path shard, IpcWriter target) {
        try (ArrowFile file = new ArrowFile(shard, false)) {
            for (int i = 0; i < file.index.batches().size(); i++) {
                try (Scope scope = new Scope()) {
                    target.write(file.load(i, scope));
                }
            }
        }
    }

    private static void copyParquet(Path shard, List<Field> fields, IpcWriter target) {
        try (ParquetFile file = new ParquetFile(shard);
                Scope scope = new Scope()) {
            Batch batch = Batch.empty(fields, scope);
            file.readAll(batch, () -> target.write(batch));
        }
    }

    /** The file is deleted once it is released. */
    static ArrowFile openTemporary(Path path) {
        return new ArrowFile(path, true);
    }

    Path path() {
        return path;
    }

    IpcIndex index() {
        return index;
    }

    long rows() {
        return index.rows();
    }

    Schema schema() {
        return schema;
    }

    /** Vectors on the mapped bytes of one record batch, which the scope owns. */
    Batch load(int number, Scope owner) {
        Batch batch = newBatch(owner);
        IpcIndex.Entry entry = index.batches().get(number);
        try (ArrowRecordBatch stored = MessageSerializer.deserializeRecordBatch(metadata(entry), body(entry))) {
            load(stored, new VectorSchemaRoot(schema, batch.vectors(), 0));
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException e) {
            throw IpcIndex.damaged(path);
        }
        return batch;
    }

    Batch newBatch(Scope owner) {
        return Batch.empty(schema.getFields(), owner, dictionaries);
    }

    /** @throws IllegalStateException if the last user has released it */
    ArrowFile retain() {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new IllegalStateException(
                    "This dataset is closed. Close a dataset only after the last use of it and of its rows.");
        }
        return this;
    }

    @Override
    public void close() {
        if (users.decrementAndGet() == 0) {
            scope.close();
        }
    }

    private void map() {
        List<IpcIndex.Entry> entries = Stream.concat(index.dictionaries().stream(), index.batches().stream())
                .sorted(Comparator.comparingLong(IpcIndex.Entry::offset))
                .toList();
        try (FileChannel channel = FileChannel.open(path)) {
            for (int next = 0; next < entries.size(); ) {
                long start = entries.get(next).offset();
                long end = entries.get(next++).end();
                while (next < entries.size() && entries.get(next).end() - start <= USUAL_MAPPING_BYTES) {
                    end = Math.max(end, entries.get(next++).end());
                }
                Mapping mapping = Mapping.of(channel, start, end, Scope.allocator());
                scope.own(mapping.buffer());
                mappings.put(start, mapping);
            }
        } catch (IOException e) {
            throw new WorkloadException("Cannot map " + path + " into memory: " + e.getMessage() + ".");
        }
    }

    /** Returns the schema as it is in memory, where an encoded column holds indices. */
    private Schema loadDictionaries() {
        Map<Long, org.apache.arrow.vector.dictionary.Dictionary> byId = new HashMap<>();
        List<Field> fields = index.schema().getFields().stream()
                .map(field -> DictionaryUtility.toMemoryFormat(field, Scope.allocator(), byId))
                .toList();
        byId.values().forEach(dictionary -> {
            dictionaries.put(dictionary);
            scope.own(dictionary.getVector());
        });
        for (IpcIndex.Entry entry : index.dictionaries()) {
            try (ArrowDictionaryBatch stored =
                    MessageSerializer.deserializeDictionaryBatch(metadata(entry), body(entry))) {
                load(
                        stored.getDictionary(),
                        VectorSchemaRoot.of(requireNonNull(byId.get(stored.getDictionaryId()))
                                .getVector()));
            } catch (IOException | RuntimeException e) {
                throw IpcIndex.damaged(path);
            }
        }
        return new Schema(fields, index.schema().getCustomMetadata());
    }

    private static void load(ArrowRecordBatch stored, VectorSchemaRoot vectors) {
        new VectorLoader(vectors, CommonsCompressionFactory.INSTANCE).load(stored);
    }

    private Message metadata(IpcIndex.Entry entry) {
        Mapping mapping = mappings.floorEntry(entry.offset()).getValue();
        return Message.getRootAsMessage(
                mapping.bytes().slice((int) (entry.offset() - mapping.offset()), entry.metadataBytes()));
    }

    /** Arrow's reader releases the body that it is given. */
    private ArrowBuf body(IpcIndex.Entry entry) {
        Mapping mapping = mappings.floorEntry(entry.offset()).getValue();
        ArrowBuf body =
                mapping.buffer().slice(entry.offset() - mapping.offset() + entry.metadataBytes(), entry.bodyBytes());
        body.getReferenceManager().retain();
        return body;
    }
}
