package dev.tensormark.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmhJsonTest {
    private static final String AVERAGE =
            JmhFiles.entry("a.B.c", "avgt", "'n':'é'", "us/op", 3, "'rawData':[[1,3],[4,4],[]]");

    @TempDir
    Path folder;

    @Test
    void poolsSampledCallsOverForksAndIterations() throws IOException {
        Measurement read = readOne(JmhFiles.entry(
                "a.B.c", "sample", "", "ms/op", 2, "'rawDataHistogram':[[[[3.0,1],[1.0,1]],[[2.0,2]]],[[[3.0,4]]]]"));
        assertThat(read.calls().values()).containsExactly(1, 2, 3);
        assertThat(read.calls().counts()).containsExactly(1, 2, 5);
        assertThat(read.primary().forkMeans()).containsExactly(2.0, 3.0);
    }

    @Test
    void iterationScoresAreNotCalls() throws IOException {
        Measurement read = readOne(AVERAGE);
        assertThat(read.calls()).isNull();
        assertThat(read.primary().forkMeans()).containsExactly(2.0, 4.0);
    }

    @Test
    void samplesOfBatchedCallsAreNotCalls() throws IOException {
        assertThat(readOne(JmhFiles.sampled("a.B.c", "", 5).replace("'threads'", "'measurementBatchSize':10,'threads'"))
                        .calls())
                .isNull();
    }

    @Test
    void toleratesMissingRawDataNewFieldsAndNaN() throws IOException {
        Measurement read = readOne(JmhFiles.entry("a.B.c", "sample", "", "ms/op", 9, "'novel':{},'rawDataHistogram':[]")
                .replace(":9.0", ":'NaN'"));
        assertThat(read.calls()).isNull();
        assertThat(read.primary().score()).isNaN();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void anEncodingWithItsMarkChangesNothing(String encoding) throws IOException {
        Path clean = JmhFiles.write(folder.resolve("clean.json"), AVERAGE, AVERAGE.replace("a.B.c", "a.B.d"));
        Path saved = Files.writeString(
                folder.resolve("saved.json"),
                "\uFEFF" + Files.readString(clean).replace("\n", "\r\n"),
                Charset.forName(encoding));
        assertThat(Results.read(saved).measurements())
                .hasSize(2)
                .isEqualTo(Results.read(clean).measurements());
    }

    @Test
    void refusesAFileCutAtAnyByte() throws IOException {
        byte[] whole = Files.readAllBytes(
                JmhFiles.write(folder.resolve("whole.json"), AVERAGE, JmhFiles.sampled("a.B.d", "", 2)));
        for (int length = 1; length < whole.length; length++) {
            Path cut = Files.write(folder.resolve("cut.json"), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Results.read(cut))
                    .isInstanceOf(UnreadableFileException.class)
                    .hasMessageContaining("line ");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{}",
                "[null]",
                "[1]",
                "[{}]",
                "[{\"benchmark\":\"a\",\"mode\":\"avgt\"}]",
                "[] []",
                "hello"
            })
    void refusesWhatHoldsNoResults(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.json"), content);
        assertThatThrownBy(() -> Results.read(file))
                .isInstanceOf(UnreadableFileException.class)
                .hasMessageNotContaining("`");
    }

    @Test
    void refusesDeepNesting() {
        assertThatThrownBy(() -> readOne("{'novel':" + "[".repeat(100_000))).hasMessageContaining("over 64 levels");
    }

    private Measurement readOne(String entry) throws IOException {
        return Results.read(JmhFiles.write(folder.resolve("jmh.json"), entry))
                .measurements()
                .get(0);
    }
}
