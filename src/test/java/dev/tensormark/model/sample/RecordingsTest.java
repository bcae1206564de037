package dev.tensormark.model.sample;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.BadInputException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TestModels;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pictures and what Pillow makes of them come from {@code src/peers/python/pictures_reference.py}. */
class RecordingsTest {
    private static final Path PICTURES = Path.of("src/test/resources/pictures");

    @TempDir
    Path folder;

    private static SamplePlan plan(String port, String inputs, String... more) {
        List<Port> ports = Stream.concat(Stream.of(port), Stream.of(more))
                .map(TestModels::port)
                .toList();
        return SamplePlan.of(
                ports, Map.of(), InferenceCase.parse(Map.of("inputs", inputs)).settings(), 2);
    }

    private static double[] values(Tensor tensor) {
        return IntStream.range(0, tensor.size()).mapToDouble(tensor::get).toArray();
    }

    @Test
    void everyKindOfPictureIsWithinTwoLevelsOfPillows() {
        String port = "x:uint8:1,14,10,3";
        List<Tensor> ours = plan(port, "x=pictures:" + PICTURES).makeTensors().get(0);
        List<Tensor> pillows = plan(port, "x=each:" + PICTURES.resolve("pillow.npy"))
                .makeTensors()
                .get(0);

        assertThat(ours).hasSameSizeAs(pillows).hasSizeGreaterThan(15);
        for (int i = 0; i < ours.size(); i++) {
            assertThat(values(ours.get(i))).as("picture %d", i).containsExactly(values(pillows.get(i)), within(2.0));
        }
    }

    @Test
    void optionsOrderScaleAndPadTheChannels() throws IOException {
        BufferedImage red = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
        red.setRGB(0, 0, 0xff0033);
        ImageIO.write(red, "png", folder.resolve("RED.PNG").toFile());
        Files.writeString(folder.resolve("labels.txt"), "red");
        Files.writeString(folder.resolve("._RED.PNG"), "a Mac's notes");

        SamplePlan plan =
                plan("x:float32:1,3,1,3", "x=pictures:" + folder + ":BGR: scale=10:mean=1/2/3:deviation=2:letterbox=0");

        assertThat(values(plan.makeTensors().get(0).get(0)))
                .containsExactly(-0.5, 0.5, -0.5, -1, -1, -1, -1.5, 3.5, -1.5);
        assertThat(plan.describe())
                .endsWith("letterboxed on level 0 bilinearly to 3 by 1, BGR in 0 to 10, less 1/2/3, over 2");
    }

    @Test
    void onlyAFewLargePicturesStayInMemoryAndAllCanBeRead() {
        try (RecordedCalls calls =
                (RecordedCalls) plan("x:float32:1,3,1200,1200", "x=pictures:" + PICTURES + ":count=3")
                        .makeTensors()
                        .get(0)) {
            double second = calls.get(1).get(77);

            assertThat(calls.resident()).hasSize(1);
            assertThat(calls.get(2)).isSameAs(calls.get(1));
            assertThat(calls.get(1).get(77)).isEqualTo(second);
        }
    }

    @ParameterizedTest
    @CsvSource({"rgb.jpg, 0.8", "rgb.png, 0.5", "rgb.jpg, 0"})
    void aDamagedPictureIsNamed(String name, double kept) throws IOException {
        byte[] whole = Files.readAllBytes(PICTURES.resolve(name));
        Files.write(folder.resolve(name), Arrays.copyOf(whole, (int) (kept * whole.length)));

        assertThatThrownBy(
                        () -> plan("x:float32:1,3,4,4", "x=pictures:" + folder).makeTensors())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x:float32:1,5,4,4  | pictures:src/test/resources/pictures           | 1 or 3 channels
            x:int8:1,3,4,4     | pictures:src/test/resources/pictures           | another scale or mean
            x:float32:1,3,4,4  | pictures:src/test/resources/pictures:std=2     | deviation=R/G/B
            x:float32:1,3,4,4  | pictures:src/test/resources/pictures:mean=1/2  | one number, or three
            x:float32:1,3,4,4  | pictures:profiles                              | holds no files
            """)
    void whatDoesNotFitIsRefused(String port, String value, String message) {
        assertThatThrownBy(() -> plan(port, "x=" + value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void soundIsJoinedMixedAndCutInOrder() throws IOException {
        wav("a.wav", 16_000, 2, 0, 0, -2, -6, -8, -8);
        wav("b.wav", 16_000, 1, -12, -16, -20);

        List<Tensor> frames = plan("x:float32:1,3", "x=sound:" + folder + ":hop=2")
                .makeTensors()
                .get(0);

        assertThat(frames).hasSize(2);
        assertThat(values(frames.get(0))).containsExactly(0, -4 / 32768.0, -8 / 32768.0);
        assertThat(values(frames.get(1))).containsExactly(-8 / 32768.0, -12 / 32768.0, -16 / 32768.0);
    }

    @Test
    void soundAtAnotherRateThanTheModelsOrCutShortIsRefused() throws IOException {
        Path file = wav("a.wav", 8000, 1, 1, 2, 3, 4);
        String inputs = "x=sound:" + file;

        assertThatThrownBy(() -> plan("x:float32:1,2", inputs)).hasMessageContaining(":rate=8000");
        assertThatThrownBy(() -> plan("x:float32:1,2", inputs + ":rate=8000", "sr:int64:"))
                .hasMessageContaining("need 16000");
        assertThat(values(plan("x:int16:1,2", inputs + ";sr=8000", "sr:int64:")
                        .makeTensors()
                        .get(0)
                        .get(1)))
                .containsExactly(3, 4);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 48));
        assertThatThrownBy(() -> plan("x:float32:1,2", inputs)).hasMessageContaining("a.wav is truncated");
    }

    @ParameterizedTest
    @CsvSource({"-1, -1", "36, 0", "2147483647, 2147483647"})
    void aFloatFileWithTheSizesThatAPipeLeavesIsReadToItsEnd(int whole, int data) throws IOException {
        Path file = riff(3, 32, whole, data, Float.floatToIntBits(0.25f), Float.floatToIntBits(-0.5f));
        assertThat(values(plan("x:float32:1,2", "x=sound:" + file)
                        .makeTensors()
                        .get(0)
                        .get(0)))
                .containsExactly(0.25, -0.5);
    }

    @Test
    void samplesOf24BitsIn32AreRefused() throws IOException {
        Path file = riff(1, 24, 44, 8, 1 << 22, 1 << 21);
        assertThatThrownBy(() -> plan("x:float32:1,2", "x=sound:" + file)).hasMessageContaining("24 bits in 4 bytes");
    }

    /** Mono at 16 kHz, with four bytes for each sample. */
    private Path riff(int encoding, int bits, int wholeSize, int dataSize, int... samples) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(44 + 4 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("RIFF".getBytes(ISO_8859_1))
                .putInt(wholeSize)
                .put("WAVEfmt ".getBytes(ISO_8859_1))
                .putInt(16);
        bytes.putShort((short) encoding)
                .putShort((short) 1)
                .putInt(16_000)
                .putInt(64_000)
                .putShort((short) 4)
                .putShort((short) bits);
        bytes.put("data".getBytes(ISO_8859_1)).putInt(dataSize).asIntBuffer().put(samples);
        return Files.write(folder.resolve("made.wav"), bytes.array());
    }

    private Path wav(String name, int rate, int channels, int... samples) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(2 * samples.length);
        IntStream.of(samples).forEach(sample -> bytes.putShort((short) sample));
        AudioSystem.write(
                new AudioInputStream(
                        new ByteArrayInputStream(bytes.array()),
                        new AudioFormat((float) rate, 16, channels, true, true),
                        samples.length / channels),
                AudioFileFormat.Type.WAVE,
                folder.resolve(name).toFile());
        return folder.resolve(name);
    }
}
