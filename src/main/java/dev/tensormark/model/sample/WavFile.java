package dev.tensormark.model.sample;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import org.apache.commons.io.IOUtils;

/**
 * A WAV file whose samples the JDK decodes. Where they lie is taken from the chunks, since the JDK trusts a size that a pipe left
 * open, and takes the bits of a sample for its room in the file.
 *
 * @param start of the samples, in bytes
 * @param length in samples of each channel
 */
record WavFile(Path file, AudioFormat format, long start, long length) {
    /** A recorder that writes into a pipe cannot know the size, and puts about this many bytes or more. */
    private static final long UNKNOWN_SIZE = 0x7FFF_0000L;

    private static final int RIFF_HEADER = 12;
    private static final int CHUNK_HEADER = 8;

    /** Where the format chunk gives the bytes of one sample of all channels. */
    private static final int BLOCK_ALIGN = 12;

    private static final int MOST_CHUNKS = 10_000;
    private static final int SAMPLES_AT_ONCE = 1 << 14;

    /** @throws BadInputException if it is damaged, or the JDK would misread it */
    static WavFile open(Path file) {
        try (FileChannel in = FileChannel.open(file)) {
            AudioFileFormat found = AudioSystem.getAudioFileFormat(file.toFile());
            AudioFormat format = found.getFormat();
            long at = RIFF_HEADER;
            for (int chunk = 0; chunk < MOST_CHUNKS && found.getType().equals(AudioFileFormat.Type.WAVE); chunk++) {
                ByteBuffer header = read(in, at, CHUNK_HEADER);
                String id = ISO_8859_1.decode(header.slice(0, 4)).toString();
                long size = Integer.toUnsignedLong(header.getInt(4));
                at += CHUNK_HEADER;
                if (id.equals("fmt ")) {
                    checkPacked(
                            file,
                            format,
                            read(in, at + BLOCK_ALIGN, Short.BYTES).getChar(0));
                } else if (id.equals("data")) {
                    long left = in.size() - at;
                    // A recorder that was stopped early may have left both sizes at those of an empty file.
                    boolean open = size >= UNKNOWN_SIZE
                            || (size == 0
                                    && Integer.toUnsignedLong(
                                                    read(in, 4, Integer.BYTES).getInt(0))
                                            <= at);
                    if (size > left && !open) {
                        throw new EOFException();
                    }
                    return new WavFile(file, format, at, (open ? left : size) / format.getFrameSize());
                }
                at += size + size % 2;
            }
            throw unreadable(file);
        } catch (IOException | UnsupportedAudioFileException | IllegalArgumentException | ArithmeticException e) {
            throw unreadable(file);
        }
    }

    /** Writers disagree on whether the spare bytes come first or last, so no reader can be sure of such a file. */
    private static void checkPacked(Path file, AudioFormat format, int blockBytes) {
        // The JDK takes samples of under 8 bits for signed ones, which they are not.
        if (format.getSampleSizeInBits() < Byte.SIZE) {
            throw unreadable(file);
        }
        if (blockBytes != format.getChannels() * ((format.getSampleSizeInBits() + 7) / 8)) {
            throw new BadInputException(
                    "The sound " + file + " keeps samples of " + format.getSampleSizeInBits() + " bits in "
                            + blockBytes / format.getChannels()
                            + " bytes each, and does not say in which of them. Save it again as 16-bit, 24-bit or float WAV; with arecord, give -f S24_3LE.");
        }
    }

    private static ByteBuffer read(FileChannel in, long at, int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        IOUtils.readFully(in.position(at), buffer);
        return buffer;
    }

    int rate() {
        return (int) format.getSampleRate();
    }

    /** Appends the first samples as floats in -1 to 1, with the channels mixed. */
    void copyAsMono(long samples, TensorFile waveform) {
        int channels = format.getChannels();
        AudioFormat wanted = new AudioFormat(
                AudioFormat.Encoding.PCM_FLOAT,
                format.getSampleRate(),
                Float.SIZE,
                channels,
                channels * Float.BYTES,
                format.getSampleRate(),
                true);
        try (FileChannel in = FileChannel.open(file)) {
            AudioInputStream stored = new AudioInputStream(Channels.newInputStream(in.position(start)), format, length);
            AudioInputStream floats = AudioSystem.getAudioInputStream(
                    wanted,
                    format.getEncoding().toString().startsWith("PCM")
                            ? stored
                            : AudioSystem.getAudioInputStream(AudioFormat.Encoding.PCM_SIGNED, stored));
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
        } catch (IOException | IllegalArgumentException e) {
            throw unreadable(file);
        }
    }

    private static BadInputException unreadable(Path file) {
        return new BadInputException(
                "The sound " + file
                        + " is truncated, unreadable, or no RIFF WAV file of plain samples. Save it again as 16-bit WAV, or remove it.");
    }
}
