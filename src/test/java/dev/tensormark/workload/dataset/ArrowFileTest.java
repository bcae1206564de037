package dev.tensormark.workload.dataset;

import static dev.tensormark.workload.dataset.TestData.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowFileTest extends DatasetFixture {
    @ParameterizedTest
    @EnumSource(CompressionUtil.CodecType.class)
    void readsTheFileFormatCompressedOrNot(CompressionUtil.CodecType codec) throws IOException {
        Path other = folder.resolve("other.feather");
        try (BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(Files.newInputStream(file), allocator);
                ArrowFileWriter writer = new ArrowFileWriter(
                        reader.getVectorSchemaRoot(),
                        null,
                        Channels.newChannel(Files.newOutputStream(other)),
                        Map.of(),
                        IpcOption.DEFAULT,
                        codec == CompressionUtil.CodecType.NO_COMPRESSION
                                ? org.apache.arrow.vector.compression.NoCompressionCodec.Factory.INSTANCE
                                : CommonsCompressionFactory.INSTANCE,
                        codec)) {
            while (reader.loadNextBatch()) {
                writer.writeBatch();
            }
        }
        try (Dataset read = Dataset.open(other)) {
            assertThat(column(read, "text")).isEqualTo(TEXTS);
        }
        assertEveryTruncationIsRefused(other);
    }

    @Test
    void foreignAndTruncatedFilesAreRefused() throws IOException {
        Path other = folder.resolve("other");
        assertThatThrownBy(() -> Dataset.open(other)).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Dataset.open(Files.createDirectory(folder.resolve("empty"))))
                .hasMessageContaining("is a folder");
        assertThatThrownBy(() -> Dataset.open(Files.writeString(other, "PAR1....")))
                .hasMessageContaining("Parquet");
        assertThatThrownBy(() -> Dataset.open(Files.writeString(other, "text,numbers")))
                .hasMessageContaining("not an Arrow or Parquet file");
        assertEveryTruncationIsRefused(file);
    }

    private void assertEveryTruncationIsRefused(Path whole) throws IOException {
        byte[] bytes = Files.readAllBytes(whole);
        for (int length = 8; length < bytes.length; length += 8) {
            Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, length));
            assertThatThrownBy(() -> Dataset.open(cut)).hasMessageContaining("is cut short");
        }
    }
}
