package dev.tensormark.workload.dataset;

import static dev.tensormark.workload.dataset.TestData.OPTIONS;
import static dev.tensormark.workload.dataset.TestData.column;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.common.WorkloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Test;

class DatasetTest extends DatasetFixture {
    @Test
    void rowsCanAddReplaceAndDropColumns() throws IOException {
        Path temporary;
        try (Dataset mapped = input.mapRows(
                row -> row.with("numbers", ((Float) row.get("numbers")).longValue() * 2)
                        .with("empty", row.get("text") == null)
                        .without("text"),
                OPTIONS)) {
            assertThat(mapped.schema().getFields()).hasToString("[numbers: Int(64, true), empty: Bool]");
            assertThat(column(mapped, "numbers"))
                    .isEqualTo(LongStream.range(0, 95).map(i -> 2 * i).boxed().toList());
            assertThat(column(mapped, "empty"))
                    .isEqualTo(TEXTS.stream().map(Objects::isNull).toList());
            temporary = mapped.file();
        }
        assertThat(temporary).doesNotExist();
    }

    /** pandas writes its text with 64-bit offsets. */
    @Test
    void rowsReadLargeTextAndTheNullsAmongNumbers() {
        Dataset.Options inOrder = new Dataset.Options(33, 1, null);
        List<List<Object>> read = new ArrayList<>();
        try (Dataset large = input.mapBatches(
                        batch -> {
                            FieldVector text = batch.newColumn(Field.nullable("text", ArrowType.LargeUtf8.INSTANCE));
                            String[] values = batch.strings("text");
                            Cells.encode(row -> values[row], values.length, text);
                            return batch.with(text);
                        },
                        OPTIONS);
                Dataset more = large.mapRows(
                        row -> row.get("text") instanceof String text
                                ? row.with("length", (long) text.length()).with("empty", text.isEmpty())
                                : row.withNull("length", Long.class).withNull("empty", Boolean.class),
                        OPTIONS)) {
            more.filter(row -> read.add(Arrays.asList(row.get("text"), row.get("length"), row.get("empty"))), inOrder)
                    .close();
        }
        assertThat(read)
                .isEqualTo(TEXTS.stream()
                        .map(text -> text == null
                                ? Arrays.asList(null, null, null)
                                : List.of(text, (long) text.length(), text.isEmpty()))
                        .toList());
    }

    @Test
    void aKeptRowCanBeReadUntilItsDatasetIsClosed() {
        List<Row> kept = new ArrayList<>();
        try (Dataset odd = input.filter(row -> (Float) row.get("numbers") % 2 == 1, OPTIONS)) {
            odd.filter(kept::add, new Dataset.Options(7, 1, null)).close();
            assertThat(kept)
                    .extracting(row -> row.get("text"))
                    .isEqualTo(IntStream.range(0, 47)
                            .mapToObj(i -> TEXTS.get(2 * i + 1))
                            .toList());
        }
        assertThatThrownBy(() -> kept.get(0).get("numbers")).hasMessageContaining("is closed");
    }

    @Test
    void aColumnThatOnlySomeRowsChangeKeepsTheOthers() throws IOException {
        try (Dataset mapped = input.mapRows(
                row -> row.get("text") == null ? row.with("text", 1).with("text", "none") : row, OPTIONS)) {
            assertThat(column(mapped, "text"))
                    .isEqualTo(TEXTS.stream()
                            .map(text -> text == null ? "none" : text)
                            .toList());
        }
    }

    @Test
    void aFunctionCanReturnAnotherRow() throws IOException {
        List<Row> seen = new ArrayList<>();
        try (Dataset shifted = input.mapRows(
                row -> {
                    seen.add(row);
                    return seen.get(Math.max(0, seen.size() - 8));
                },
                new Dataset.Options(7, 1, null))) {
            assertThat(column(shifted, "numbers"))
                    .isEqualTo(IntStream.range(0, 95)
                            .mapToObj(i -> (float) Math.max(0, i - 7))
                            .toList());
        }
    }

    @Test
    void aFunctionThatReturnsNothingWritesNothing() {
        LongAdder rows = new LongAdder();
        try (Dataset same = input.mapBatches(
                batch -> {
                    rows.add(batch.rows());
                    return null;
                },
                OPTIONS.writingTo(folder.resolve("out.arrow")))) {
            assertThat(rows.sum()).isEqualTo(95);
            assertThat(same.file()).isEqualTo(file);
            assertThat(folder.toFile().list()).containsExactly("in.arrow");
        }
    }

    @Test
    void chainsOfFiltersAndMapsAgreeWithAList() throws IOException {
        Random random = new Random(7);
        for (int chain = 0; chain < 30; chain++) {
            Dataset current = Dataset.open(file);
            List<Integer> expected = IntStream.range(0, 95).boxed().toList();
            for (int step = 0; step < 4; step++) {
                Dataset.Options options = new Dataset.Options(1 + random.nextInt(40), 1 + random.nextInt(3), null);
                int divisor = 1 + random.nextInt(12);
                try (Dataset before = current) {
                    if (random.nextInt(3) == 0) {
                        current = random.nextBoolean()
                                ? before.mapRows(row -> row, options)
                                : before.mapBatches(batch -> batch, options);
                    } else {
                        current = before.filter(row -> (Float) row.get("numbers") % divisor != 0, options);
                        expected =
                                expected.stream().filter(i -> i % divisor != 0).toList();
                    }
                }
            }
            try (Dataset result = current) {
                assertThat(result.rows()).isEqualTo(expected.size());
                assertThat(column(result, "text"))
                        .isEqualTo(expected.stream().map(TEXTS::get).toList());
                assertThat(column(result, "numbers"))
                        .isEqualTo(expected.stream().map(Integer::floatValue).toList());
            }
        }
    }

    @Test
    void aFailingFunctionLeavesNothingBehind() throws IOException {
        byte[] before = Files.readAllBytes(file);
        Path earlier = Files.writeString(folder.resolve("out.arrow"), "earlier");
        assertThatThrownBy(() -> input.mapRows(
                        row -> row.with("q", 1 / (80 - ((Float) row.get("numbers")).intValue())),
                        OPTIONS.writingTo(earlier)))
                .isInstanceOf(WorkloadException.class)
                .hasMessageContaining("rows 77 to 83")
                .hasCauseInstanceOf(ArithmeticException.class);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.arrow", "out.arrow");
        assertThat(earlier).hasContent("earlier");
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void misuseIsRefused() {
        assertThatThrownBy(() -> input.mapRows(row -> row.get("text") == null ? null : row, OPTIONS))
                .hasMessageContaining("use filter");
        assertThatThrownBy(() -> input.mapRows(row -> row.get("text") == null ? row.without("text") : row, OPTIONS))
                .hasMessageContaining("same ones");
        assertThatThrownBy(() -> input.filter(row -> row.get("txet") == null, OPTIONS))
                .hasMessageContaining("Did you mean 'text'");
        assertThatThrownBy(() -> input.mapBatches(
                        batch -> batch.with(batch.newColumn(Cells.fieldFor("n", Long.class))), OPTIONS))
                .hasMessageContaining("n (0 rows)");
        assertThatThrownBy(() -> input.mapRows(row -> row, OPTIONS.writingTo(file)))
                .hasMessageContaining("own file");
        assertThatThrownBy(() -> input.mapRows(row -> row, OPTIONS.writingTo(folder.resolve("no/out"))))
                .hasMessageContaining("Cannot write");
        input.close();
        assertThatThrownBy(input::rows).hasMessageContaining("is closed");
    }

    /** A limit on file size makes a write fail as a full disk does. */
    @Test
    void aFullDiskGivesOneMessageAndLeavesNothing() throws Exception {
        assumeTrue(SystemUtils.IS_OS_LINUX);
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Process process = new ProcessBuilder(
                        "bash",
                        "-c",
                        "ulimit -f 1000; exec \"$@\"",
                        "bash",
                        SystemUtils.JAVA_HOME + "/bin/java",
                        Dataset.JVM_OPTION,
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        SystemUtils.JAVA_CLASS_PATH,
                        FillsTheDisk.class.getName())
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains("Cannot write in the temporary folder", "Left: []");
    }

    static final class FillsTheDisk {
        public static void main(String[] args) {
            try (Dataset small = GeneratedText.REPEATED.write(5000, "text", "numbers")) {
                small.mapRows(row -> row.with("text", "x".repeat(1000)), OPTIONS)
                        .close();
            } catch (WorkloadException e) {
                System.out.println(e.getMessage() + " Left: "
                        + List.of(SystemUtils.getJavaIoTmpDir().list()));
            }
        }
    }
}
