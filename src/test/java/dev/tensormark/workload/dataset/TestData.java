package dev.tensormark.workload.dataset;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.Text;

/** Small datasets, and their values as Arrow's own reader finds them. */
final class TestData {
    static final Dataset.Options OPTIONS = new Dataset.Options(7, 3, null);

    private TestData() {}

    /** The columns "text" and "numbers", where each row's number is its index, in record batches of ten. */
    static Path write(Path file, List<String> texts) {
        try (Dataset blank = GeneratedText.REPEATED.write(texts.size(), "text", "numbers")) {
            AtomicInteger next = new AtomicInteger();
            blank.mapRows(
                            row -> {
                                int i = next.getAndIncrement();
                                Row numbered = row.with("numbers", (float) i);
                                return texts.get(i) == null
                                        ? numbered.withNull("text", String.class)
                                        : numbered.with("text", texts.get(i));
                            },
                            new Dataset.Options(10, 1, file))
                    .close();
        }
        return file;
    }

    static List<String> texts(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(i -> i % 9 == 4 ? null : "é漢😀".repeat(i % 3) + "x".repeat(i % 2))
                .toList();
    }

    static List<Object> column(Dataset dataset, String name) throws IOException {
        List<Object> values = new ArrayList<>();
        try (Dataset copy = dataset.mapBatches(batch -> batch, OPTIONS);
                BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(Files.newInputStream(copy.file()), allocator)) {
            while (copy.rows() > 0 && reader.loadNextBatch()) {
                FieldVector vector = reader.getVectorSchemaRoot().getVector(name);
                for (int i = 0; i < vector.getValueCount(); i++) {
                    values.add(vector.getObject(i) instanceof Text text ? text.toString() : vector.getObject(i));
                }
            }
        }
        return values;
    }
}
