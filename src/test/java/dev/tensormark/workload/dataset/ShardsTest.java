package dev.tensormark.workload.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Datasets as the datasets library leaves them. */
class ShardsTest {
    private static final MessageType COLUMNS = MessageTypeParser.parseMessageType("""
        message m {
          optional binary text (STRING);
          optional group ids (LIST) { repeated group list { optional int64 element; } }
        }""");

    @TempDir
    Path folder;

    @Test
    void readsAFolderOfParquetShardsWithNullsAndLists() throws IOException {
        parquet("train-00000-of-00002.parquet", 0, 1500);
        parquet("train-00001-of-00002.parquet", 1500, 1510);

        try (Dataset data = Dataset.open(folder)) {
            assertThat(TestData.column(data, "text"))
                    .isEqualTo(IntStream.range(0, 1510)
                            .mapToObj(i -> i % 3 == 0 ? null : "é" + i)
                            .toList());
            assertThat(TestData.column(data, "ids").get(1509)).isEqualTo(Arrays.asList(1509L, null));
        }
        parquet("test-00000-of-00001.parquet", 0, 1);
        assertThatThrownBy(() -> Dataset.open(folder)).hasMessageContaining("more than one dataset: test, train");
    }

    @Test
    void readsTheShardsThatSaveToDiskListsAndNoCache() throws IOException {
        TestData.write(folder.resolve("data-0.arrow"), List.of("a", "b"));
        TestData.write(folder.resolve("data-1.arrow"), List.of("c"));
        TestData.write(folder.resolve("cache-1.arrow"), List.of("stale"));
        Files.writeString(
                folder.resolve("state.json"),
                "{\"_data_files\": [{\"filename\": \"data-0.arrow\"}, {\"filename\": \"data-1.arrow\"}]}");

        try (Dataset data = Dataset.open(folder)) {
            assertThat(TestData.column(data, "text")).containsExactly("a", "b", "c");
        }
        assertThat(new DatasetPreflight().normalize(Map.of("datasetFile", folder.toString(), "rows", "9")))
                .containsEntry("rows", "3");
        Files.delete(folder.resolve("data-1.arrow"));
        assertThatThrownBy(() -> Dataset.open(folder)).hasMessageContaining("data-1.arrow does not exist");
    }

    @Test
    void aMappedDatasetDoesNotPassForItsSource() throws IOException {
        try (Dataset data = Dataset.open(parquet("a.parquet", 0, 3));
                Dataset mapped = data.mapBatches(batch -> batch, TestData.OPTIONS)) {
            assertThat(data.schema().getCustomMetadata().get("huggingface")).contains("fingerprint");
            assertThat(mapped.schema().getCustomMetadata()).containsEntry("huggingface", "{\"info\":{}}");
        }
    }

    private Path parquet(String name, int from, int to) throws IOException {
        Path file = folder.resolve(name);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(COLUMNS)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withExtraMetaData(Map.of("huggingface", "{\"info\": {}, \"fingerprint\": \"f00\"}"))
                .build()) {
            for (int i = from; i < to; i++) {
                Group row = new SimpleGroup(COLUMNS);
                if (i % 3 != 0) {
                    row.add("text", "é" + i);
                }
                Group ids = row.addGroup("ids");
                ids.addGroup("list").add("element", (long) i);
                ids.addGroup("list");
                writer.write(row);
            }
        }
        return file;
    }
}
