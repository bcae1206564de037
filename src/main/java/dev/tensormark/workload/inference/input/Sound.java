package dev.tensormark.workload.inference.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import dev.tensormark.workload.inference.model.TensorFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * WAV files, joined in the order of their names, mixed to mono and cut into the frames that an input takes.
 *
 * @param rate what every file has, in Hz
 * @param rateIsGiven whether the user named it
 * @param length of all the files, in samples
 * @param hop from one frame's start to the next, or null for a whole frame
 */
record Sound(
        Path path,
        List<Path> files,
        int rate,
        boolean rateIsGiven,
        long length,
        @Nullable Integer hop) implements Recording {
    private static final int USUAL_RATE = 16_000;
    private static final int SAMPLES_AT_ONCE = 1 << 14;

    /** A recorder that writes into a pipe cannot know the size, and puts about this many bytes or more. */
    private static final long UNKNOWN_SIZE = 0x7FFF_0000L;

    static Sound parse(String text) {
        Map<String, String> options = new HashMap<>();
        Path path = Recording.split(text, "hop|rate", options);
        List<Path> files = Recording.filesAt(path, "hop=N, rate=N", "wav");
        String given = options.get("rate");
        int rate = given != null
                ? Values.wholeNumber("rate", given, 1, 1_000_000)
                : read(files.get(0), in -> (int) in.getFormat().getSampleRate());
        long length = 0;
        for (Path file : files) {
            length += read(file, in -> {
                if (in.getFormat().getSampleRate() != rate) {
                    throw new BadInputException(file + " has "
                            + (int) in.getFormat().getSampleRate() + " Hz, not " + rate + ". Resample it.");
                }
                return lengthOf(in);
            });
        }
        return new Sound(
                path,
                files,
                rate,
                given != null,
                length,
                options.containsKey("hop") ? Values.wholeNumber("hop", options.get("hop"), 1, 999_999_999) : null);
    }

    private static long lengthOf(AudioInputStream in) throws IOException {
        int size = in.getFormat().getFrameSize();
        long present = in.available() / size;
        if (present < in.getFrameLength() && in.getFrameLength() * size < UNKNOWN_SIZE) {
            throw new EOFException();
        }
        return present;
    }

    /** At another rate than its own, a model gives answers that mean nothing. */
    void checkRate(Optional<Double> ofTheModel) {
        double wanted = ofTheModel.orElse((double) (rateIsGiven ? rate : USUAL_RATE));
        if (wanted != rate) {
            throw new BadInputException(files.get(0) + " has " + rate + " Hz, and the model is taken to need "
                    + (long) wanted + ". Resample it, or if the model takes " + rate + " Hz, "
                    + (ofTheModel.isPresent() ? "set its input for the rate." : "add :rate=" + rate + "."));
        }
    }

    @Override
    public int rows(String name, ElementType type, Shape input) {
        long frame = frame(input);
        if (frame < 2 || !input.sizes().contains(frame) || !(type.isFloating() || type == ElementType.INT16)) {
            throw new BadInputException("The input '" + name + "' is " + InferenceCase.spell(input) + " of " + type
                    + ", which is no waveform. Give spectra and other features with each:FILE.npy.");
        }
        if (length < frame) {
            throw new BadInputException(path + " has " + length + " samples, and one frame of '" + name + "' takes "
                    + frame + ". Give more sound.");
        }
        return (int) (input.elements() / frame);
    }

    private static long frame(Shape input) {
        return input.elements()
                / (input.sizes().size() > 1 ? Math.max(1, input.sizes().get(0)) : 1);
    }

    private long hop(Shape input) {
        return hop == null ? frame(input) : hop;
    }

    @Override
    public int count(Shape input) {
        return (int) Math.min(MAX_COUNT, (length - frame(input)) / hop(input) + 1);
    }

    @Override
    public Reader open(Shape input) {
        TensorFile waveform = new TensorFile();
        long left = (count(input) - 1) * hop(input) + frame(input);
        for (int i = 0; left > 0 && i < files.size(); i++) {
            long wanted = left;
            left -= read(files.get(i), in -> copyAsMono(in, Math.min(wanted, lengthOf(in)), waveform));
        }
        ByteBuffer frame = ByteBuffer.allocate(Math.toIntExact(frame(input) * Float.BYTES));
        return new Reader() {
            @Override
            public void read(int sample, Tensor row) {
                waveform.read(sample * hop(input) * Float.BYTES, frame);
                for (int i = 0; i < row.size(); i++) {
                    float value = frame.getFloat(i * Float.BYTES);
                    row.set(
                            i,
                            row.type().isFloating()
                                    ? value
                                    : Math.max(
                                            Short.MIN_VALUE,
                                            Math.min(
                                                    Short.MAX_VALUE,
                                                    Math.rint(value * (value > 0 ? 32_767.0 : 32_768.0)))));
                }
            }

            @Override
            public void close() {
                waveform.close();
            }
        };
    }

    private static long copyAsMono(AudioInputStream in, long samples, TensorFile waveform) throws IOException {
        AudioFormat stored = in.getFormat();
        int channels = stored.getChannels();
        AudioInputStream floats = AudioSystem.getAudioInputStream(
                new AudioFormat(
                        AudioFormat.Encoding.PCM_FLOAT,
                        stored.getSampleRate(),
                        Float.SIZE,
                        channels,
                        channels * Float.BYTES,
                        stored.getSampleRate(),
                        true),
                stored.getEncoding().toString().startsWith("PCM")
                        ? in
                        : AudioSystem.getAudioInputStream(AudioFormat.Encoding.PCM_SIGNED, in));
        for (long done = 0; done < samples; done += SAMPLES_AT_ONCE) {
            ByteBuffer mono = ByteBuffer.allocate((int) Math.min(SAMPLES_AT_ONCE, samples - done) * Float.BYTES);
            ByteBuffer all = ByteBuffer.allocate(mono.capacity() * channels);
            IOUtils.readFully(floats, all.array());
            while (mono.hasRemaining()) {
                float sum = 0;
                for (int channel = 0; channel < channels; channel++) {
                    sum += all.getFloat();
                }
                mono.putFloat(sum / channels);
            }
            waveform.append(mono);
        }
        return samples;
    }

    private static <T> T read(Path file, IOFunction<AudioInputStream, T> reader) {
        try (AudioInputStream in = AudioSystem.getAudioInputStream(file.toFile())) {
            return reader.apply(in);
        } catch (IOException | UnsupportedAudioFileException | IllegalArgumentException e) {
            throw new BadInputException("The sound " + file
                    + " is truncated, unreadable, or no WAV file of plain samples. Replace or remove it.");
        }
    }

    @Override
    public String describe(ElementType type, Shape input) {
        return (count(input) == MAX_COUNT ? "the first " : "") + count(input) + " frames of " + frame(input)
                + " samples, " + hop(input) + " apart, " + this + ", mono at " + rate + " Hz"
                + (type.isFloating() ? " in -1 to 1" : "");
    }

    @Override
    public String toString() {
        return "from " + (files.size() > 1 ? files.size() + " files in " : "") + path.getFileName();
    }
}
