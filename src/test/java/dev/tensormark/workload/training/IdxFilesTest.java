package dev.tensormark.workload.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdxFilesTest {
    private static final String IMAGES = "train-images-idx3-ubyte";
    private static final String LABELS = "train-labels-idx1-ubyte";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "train-images-idx3-ubyte, false",
        "train-images-idx3-ubyte.gz, true",
        "train-images-idx3-ubyte.gz, false",
        "train-images.idx3-ubyte, false",
        "MNIST/raw/train-images-idx3-ubyte, true"
    })
    void readsTheUsualNamesGzippedOrNot(String name, boolean gzipped) throws IOException {
        byte[] images = idx(3 * 784, 200, 0x803, 3, 28, 28);
        Files.createDirectories(folder.resolve(name).getParent());
        Files.write(folder.resolve(name), gzipped ? gzip(images) : images);
        Files.write(folder.resolve(LABELS), idx(3, 9, 0x801, 3));
        Images read = IdxFiles.find(folder, "train").read();
        assertThat(read.pixels()).hasSize(3 * 784).containsOnly(200);
        assertThat(read.labels()).containsExactly(9, 9, 9);
    }

    @Test
    void eachFaultIsNamed() throws IOException {
        byte[] images = idx(3 * 784, 1, 0x803, 3, 28, 28);
        byte[] labels = idx(3, 1, 0x801, 3);
        assertRefused(labels, labels, "magic number 0x00000801, not 0x00000803");
        assertRefused(Arrays.copyOf(images, 900), labels, "shorter than the 3 entries");
        assertRefused(Arrays.copyOf(images, 9000), labels, "longer than the 3 entries");
        assertRefused(Arrays.copyOf(gzip(images), 30), labels, "cut short");
        assertRefused(new byte[0], labels, "cut short");
        assertRefused(images, idx(4, 1, 0x801, 4), "has 4 labels");
        assertRefused(images, idx(3, 26, 0x801, 3), "label 26");
        assertRefused(idx(3, 1, 0x803, 3, 32, 32), labels, "32x32");
        assertRefused(idx(3, 1, 0x803, -1, 28, 28), labels, "4294967295 entries");
        assertThatThrownBy(() -> IdxFiles.find(folder, "t10k")).hasMessageContaining("holds no t10k-images-idx3-ubyte");
    }

    @Test
    void aBatchThatLeavesOneImageIsUnavailable() {
        assertThat(new TrainingPreflight()
                        .resolve(Map.of("task", "mnist", "batch", "59999"))
                        .get(0)
                        .unavailable())
                .contains("Batch norm");
    }

    private void assertRefused(byte[] images, byte[] labels, String message) throws IOException {
        Files.write(folder.resolve(IMAGES), images);
        Files.write(folder.resolve(LABELS), labels);
        assertThatThrownBy(
                        () -> new TrainingPreflight().normalize(Map.of("task", "mnist", "mnistDir", folder.toString())))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static byte[] idx(int length, int value, int... header) {
        ByteBuffer file = ByteBuffer.allocate(4 * header.length + length);
        Arrays.fill(file.array(), (byte) value);
        file.asIntBuffer().put(header);
        return file.array();
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }
}
