package dev.tensormark.workload.dataset;

import static dev.tensormark.workload.dataset.TestData.OPTIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.workload.Nd4jBackend;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

class Nd4jFormatTest extends DatasetFixture {
    @Test
    void nd4jNumbersKeepTheirTypeUnlessWholeOnesHaveNulls() {
        assumeTrue(Nd4jBackend.obstacle() == null);
        try (Dataset typed = input.mapRows(
                row -> {
                    int n = ((Float) row.get("numbers")).intValue();
                    Row all = row.with("int", n)
                            .with("long", (long) n)
                            .with("double", (double) n)
                            .with("short", (short) n);
                    return n == 0 ? all.withNull("some", Integer.class) : all.with("some", n);
                },
                OPTIONS)) {
            typed.mapBatches(
                            batch -> {
                                Map<String, INDArray> arrays = Nd4jFormat.of(batch.without("text"));
                                assertThat(arrays.values())
                                        .extracting(INDArray::dataType)
                                        .containsExactly(
                                                DataType.FLOAT,
                                                DataType.INT32,
                                                DataType.INT64,
                                                DataType.DOUBLE,
                                                DataType.DOUBLE,
                                                DataType.DOUBLE);
                                assertThat(arrays.values())
                                        .extracting(array -> array.getDouble(94))
                                        .containsOnly(94.0);
                                assertThat(arrays.get("some").getDouble(0)).isNaN();
                                return null;
                            },
                            new Dataset.Options(95, 1, null))
                    .close();
        }
    }

    @Test
    void nd4jTextTakesNoMoreMemoryThanItsBytesAndOffsets() {
        assumeTrue(Nd4jBackend.obstacle() == null);
        input.mapBatches(
                        batch -> {
                            INDArray text = Nd4jFormat.of(batch).get("text");
                            List<String> expected = TEXTS.subList(0, 10).stream()
                                    .map(StringUtils::defaultString)
                                    .toList();
                            assertThat(IntStream.range(0, 10).mapToObj(text::getString))
                                    .isEqualTo(expected);
                            assertThat(text.data().length())
                                    .isEqualTo(8L * (batch.rows() + 1)
                                            + String.join(
                                                            "",
                                                            TEXTS.stream()
                                                                    .filter(Objects::nonNull)
                                                                    .toList())
                                                    .getBytes(UTF_8)
                                                    .length);
                            return null;
                        },
                        new Dataset.Options(95, 1, null))
                .close();
    }
}
