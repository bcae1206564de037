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
import org.apache.arrow.vector.util.Text;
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

    /** More items than a vector first has room for, in row groups that end inside batches. */
    @Test
    void nestedParquetColumnsSurviveReadingAndFiltering() throws IOException {
        MessageType nested = MessageTypeParser.parseMessageType("""
            message m {
              required int32 n;
              optional group about { optional boolean even; repeated binary words (STRING); }
              required group grid (LIST) { repeated group array (LIST) { repeated int32 array; } }
            }""");
        Path file = folder.resolve("nested.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(nested)
                .withRowGroupRowCountLimit(700)
                .build()) {
            for (int n = 0; n < 2500; n++) {
                Group row = new SimpleGroup(nested).append("n", n);
                if (n % 4 != 0) {
                    Group about = row.addGroup("about").append("even", n % 2 == 0);
                    wordsOf(n).forEach(word -> about.add("words", word));
                }
                row.addGroup("grid").addGroup("array").append("array", n).append("array", -n);
                writer.write(row);
            }
        }
        List<Integer> kept =
                IntStream.range(0, 2500).filter(n -> n % 3 != 1).boxed().toList();

        try (Dataset data = Dataset.open(file);
                Dataset some = data.filter(row -> (Integer) row.get("n") % 3 != 1, TestData.OPTIONS);
                Dataset gathered = some.mapBatches(batch -> batch, new Dataset.Options(1500, 1, null))) {
            assertThat(TestData.column(gathered, "grid"))
                    .isEqualTo(kept.stream().map(n -> List.of(List.of(n, -n))).toList());
            assertThat(TestData.column(gathered, "about"))
                    .isEqualTo(kept.stream()
                            .map(n -> n % 4 == 0
                                    ? null
                                    : Map.of(
                                            "even",
                                            n % 2 == 0,
                                            "words",
                                            wordsOf(n).stream().map(Text::new).toList()))
                            .toList());
        }
    }

    private static List<String> wordsOf(int n) {
        return IntStream.range(0, n % 30)
                .mapToObj(i -> "word " + i + " of " + n)
                .toList();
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
