package dev.tensormark.model.sample;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Recorded;
import dev.tensormark.serve.input.Samples;
import dev.tensormark.serve.settings.Sizes;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    static Sound of(Recorded source) {
        Map<String, String> options = source.options();
        Path path = source.path();
        List<Path> files = Recording.filesAt(path, "hop=N, rate=N", "wav");
        String given = options.get("rate");
        int rate = given != null
                ? Values.wholeNumber("rate", given, 1, 1_000_000)
                : WavFile.open(files.get(0)).rate();
        long length = 0;
        for (Path file : files) {
            WavFile wav = WavFile.open(file);
            if (wav.rate() != rate) {
                throw new BadInputException(file + " has " + wav.rate() + " Hz, not " + rate + ". Resample it.");
            }
            length += wav.length();
        }
        return new Sound(
                path,
                files,
                rate,
                given != null,
                length,
                options.containsKey("hop") ? Values.wholeNumber("hop", options.get("hop"), 1, 999_999_999) : null);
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
            throw new BadInputException("The input '" + name + "' is " + Sizes.spell(input) + " of " + type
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
        return (int) Math.min(Samples.MAX_COUNT, (length - frame(input)) / hop(input) + 1);
    }

    @Override
    public Reader open(Shape input) {
        TensorFile waveform = new TensorFile();
        long left = (count(input) - 1) * hop(input) + frame(input);
        for (int i = 0; left > 0 && i < files.size(); i++) {
            WavFile wav = WavFile.open(files.get(i));
            wav.copyAsMono(Math.min(left, wav.length()), waveform);
            left -= wav.length();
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

    @Override
    public String describe(ElementType type, Shape input) {
        return (count(input) == Samples.MAX_COUNT ? "the first " : "") + count(input) + " frames of " + frame(input)
                + " samples, " + hop(input) + " apart, " + this + ", mono at " + rate + " Hz"
                + (type.isFloating() ? " in -1 to 1" : "");
    }

    @Override
    public String toString() {
        return "from " + (files.size() > 1 ? files.size() + " files in " : "") + path.getFileName();
    }
}
