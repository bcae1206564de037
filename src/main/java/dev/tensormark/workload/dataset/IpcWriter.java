package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.WorkloadException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Writes batches as an Arrow stream. Closing it before {@link #finish} leaves nothing behind. */
final class IpcWriter implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 20;

    private final @Nullable Path target;
    private final Map<String, String> metadata;
    private final Scope scope = new Scope();
    private @Nullable Draft draft;

    private record Draft(Path file, List<Field> fields, WriteChannel channel) {}

    /** With no target it writes a temporary file. */
    IpcWriter(@Nullable Path target, Map<String, String> metadata) {
        this.target = target;
        this.metadata = metadata;
    }

    boolean isEmpty() {
        return draft == null;
    }

    void write(Batch batch) {
        if (batch.fields().isEmpty()
                || batch.vectors().stream().anyMatch(vector -> vector.getValueCount() != batch.rows())) {
            throw new BadInputException("A batch needs at least one column, and all of one length. This has "
                    + batch.vectors().stream()
                            .map(vector -> vector.getName() + " (" + vector.getValueCount() + " rows)")
                            .toList()
                    + ".");
        }
        try {
            if (draft == null) {
                draft = start(batch);
            }
            if (!draft.fields.equals(batch.fields())) {
                throw differentColumns(draft.fields, batch.fields());
            }
            try (ArrowRecordBatch unloaded = unload(batch.vectors())) {
                MessageSerializer.serialize(draft.channel, unloaded);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Ends the file, gives it its name, and opens it. */
    ArrowFile finish() {
        Draft written = requireNonNull(draft);
        try {
            ArrowStreamWriter.writeEndOfStream(written.channel, IpcOption.DEFAULT);
            written.channel.close();
            if (target == null) {
                draft = null;
                return ArrowFile.openTemporary(written.file);
            }
            Files.move(written.file, target, StandardCopyOption.ATOMIC_MOVE);
            return ArrowFile.open(target);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    @Override
    public void close() {
        scope.close();
        if (draft != null) {
            TemporaryFiles.delete(draft.file);
        }
    }

    static BadInputException differentColumns(List<Field> earlier, List<Field> later) {
        return new BadInputException(
                "The function gave the columns " + earlier + " and then " + later + ". Give the same ones each time.");
    }

    private Draft start(Batch first) throws IOException {
        Path file = TemporaryFiles.create(target);
        FileChannel channel = scope.own(FileChannel.open(file, StandardOpenOption.WRITE));
        Draft started = new Draft(
                file,
                first.fields(),
                new WriteChannel(new Buffered(
                        channel,
                        scope.own(Scope.allocator().buffer(BUFFER_BYTES)).nioBuffer(0, BUFFER_BYTES))));
        draft = started;
        Set<Long> used = new TreeSet<>();
        List<Field> stored = first.fields().stream()
                .map(field -> DictionaryUtility.toMessageFormat(field, first.dictionaries(), used))
                .toList();
        MessageSerializer.serialize(started.channel, new Schema(stored, metadata));
        for (long id : used) {
            try (ArrowDictionaryBatch dictionary = new ArrowDictionaryBatch(
                    id, unload(List.of(first.dictionaries().lookup(id).getVector())), false)) {
                MessageSerializer.serialize(started.channel, dictionary);
            }
        }
        return started;
    }

    private static ArrowRecordBatch unload(List<FieldVector> vectors) {
        return new VectorUnloader(new VectorSchemaRoot(vectors)).getRecordBatch();
    }

    private WorkloadException cannotWrite(IOException cause) {
        String why = cause instanceof FileSystemException ? cause.getClass().getSimpleName() : cause.getMessage();
        return new WorkloadException(
                target == null
                        ? "Cannot write in the temporary folder " + SystemUtils.JAVA_IO_TMPDIR + ": " + why
                                + ". Make room there, or name another with -Djava.io.tmpdir."
                        : "Cannot write " + target + ": " + why + ". Give a place that exists and has room.");
    }

    /** Arrow writes each buffer and each padding by itself, which would be a dozen system calls a batch. */
    private record Buffered(FileChannel file, ByteBuffer pending) implements WritableByteChannel {
        @Override
        public int write(ByteBuffer source) throws IOException {
            int taken = Math.min(source.remaining(), pending.remaining());
            pending.put(source.slice(source.position(), taken));
            source.position(source.position() + taken);
            if (!pending.hasRemaining()) {
                flush();
            }
            return taken;
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            flush();
            file.close();
        }

        private void flush() throws IOException {
            for (pending.flip(); pending.hasRemaining(); ) {
                file.write(pending);
            }
            pending.clear();
        }
    }
}
